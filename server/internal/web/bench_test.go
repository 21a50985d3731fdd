package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// BenchmarkBoard reports the processor time of the page's main thread, in a window of
// 1280 x 800. At 60 frames a second, a frame has 16.7 ms. A click takes several frames:
// the press, the release, and the server's answer.
func BenchmarkBoard(b *testing.B) {
	const clicks, frames = 20, 64
	for _, size := range [][2]int{{16, 30}, {200, 200}} {
		rows, cols := size[0], size[1]
		b.Run(fmt.Sprintf("%dx%d", rows, cols), func(b *testing.B) {
			// The top rows have numbers between mines, and the rest is one opening.
			s := startSite(b)
			top := strings.Repeat(strings.Repeat("EM", cols/2)+"/", 4)
			game := s.deal(top+strings.Repeat(strings.Repeat("E", cols)+"/", rows-5)+strings.Repeat("E", cols), nil)
			p := newTab(b)
			p.do(chromedp.Navigate(s.link("none")))
			p.wantText("#notice", "no such game")
			call(p, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})

			// Each step lasts until its last frame has been drawn.
			measure := func(unit string, count int, step func(i int)) {
				before := p.busyMilliseconds()
				for i := range count {
					step(i)
					eval[chromedp.Void](p, "new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
				}
				b.ReportMetric((p.busyMilliseconds()-before)/float64(count), unit)
			}
			awaitOpen := func(row, col int) {
				p.want("true", "/[1-8B]/.test(document.querySelector(%q).dataset.symbol)", cell(row, col))
			}

			measure("ms/load", 1, func(int) { p.visit(s.link(game.GameId)) })
			eval[chromedp.Void](p, "document.getElementById('viewport').scrollTo(0, 0)")
			x, y := p.centre(cell(0, 0))
			width := eval[float64](p, "document.querySelector('.cell').offsetWidth")
			measure("ms/click", clicks, func(i int) {
				row, col := i/10, i%10*2
				p.do(chromedp.MouseClickXY(x+float64(col)*width, y+float64(row)*width))
				awaitOpen(row, col)
			})
			measure("ms/flood", 1, func(int) {
				s.Move(game.GameId, "reveal 10,10")
				awaitOpen(10, 10)
			})
			if rows > 16 { // a cell a frame, down and to the right
				measure("ms/scrolled-frame", frames, func(int) {
					eval[chromedp.Void](p, "document.getElementById('viewport').scrollBy(%f, %[1]f)", width)
				})
			}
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
