package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// BenchmarkBoard reports the processor time of the page's main thread, in a window of
// 1280 x 800. At 60 frames a second, a frame has 16.7 ms.
func BenchmarkBoard(b *testing.B) {
	const moves, frames = 20, 60
	for _, size := range [][2]int{{16, 30}, {200, 200}} {
		rows, cols := size[0], size[1]
		b.Run(fmt.Sprintf("%dx%d", rows, cols), func(b *testing.B) {
			// The top rows are small cells between mines, and the rest is one opening.
			s := startSite(b)
			top := strings.Repeat(strings.Repeat("EM", cols/2)+"/", 4)
			game := s.deal(top+strings.Repeat(strings.Repeat("E", cols)+"/", rows-5)+strings.Repeat("E", cols), nil)
			p := newTab(b)
			p.do(chromedp.Navigate(s.link("none")))
			p.wantText("#notice", "no such game")
			call(p, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
			measure := func(unit string, count int, step func(i int)) {
				before := p.busyMilliseconds()
				for i := range count {
					step(i)
					eval[chromedp.Void](p, "new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
				}
				b.ReportMetric((p.busyMilliseconds()-before)/float64(count), unit)
			}
			await := func(row, col int) {
				p.want("true", "/[1-8B]/.test(board.children[%d].children[%d].dataset.symbol)", row, col)
			}

			measure("ms/load", 1, func(int) { p.visit(s.link(game.GameId)) })
			p.centre(cell(0, 0))
			measure("ms/click", moves, func(i int) {
				row, col := i/10, i%10*2
				point := eval[[2]float64](p, "(box => [box.x + 9, box.y + 9])(board.children[%d].children[%d].getBoundingClientRect())", row, col)
				p.do(chromedp.MouseClickXY(point[0], point[1]))
				await(row, col)
			})
			measure("ms/flood", 1, func(int) {
				s.Move(game.GameId, "reveal 10,10")
				await(rows-1, cols-1)
			})
			measure("ms/scrolled-frame", frames, func(int) { eval[chromedp.Void](p, "document.getElementById('viewport').scrollBy(24, 24)") })
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (p tab) busyMilliseconds() float64 {
	for _, metric := range call(p, performance.GetMetrics, struct{}{}).Metrics {
		if metric.Name == "TaskDuration" {
			return metric.Value * 1000
		}
	}
	p.tb.Fatal("Chromium reports no TaskDuration")
	return 0
}
