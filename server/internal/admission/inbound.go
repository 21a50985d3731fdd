package admission

import "time"

// inbound estimates the bytes of a connection's requests that are still arriving, as
// those read from the socket less those that reached a call.
type inbound struct {
	bytes int
	// copies is how many times over the transport holds a request while it reads it.
	copies int

	// Headers, pings and abandoned requests never reach a call. They would add up, so the
	// estimate is cut to the most that the calls could have been sent. These count the
	// calls that wait for a read slot, and those that are reading.
	waiting, reading int
	// laterReads holds the streams that are reading a request after their first, each with
	// the total at which it began.
	laterReads map[*Call]int
	total      int // all that the socket has given

	lastBulk time.Time
	// received is the size of the whole requests whose calls are under way.
	received int
}

func (in *inbound) charged() int {
	return in.bytes + (in.copies-1)*min(in.bytes, in.reading*MaxRequestBytes)
}

func (in *inbound) limit() int { return in.waiting*WindowBytes + in.reading*MaxRequestBytes }

// exactLimit allows each later read only what has come since it began. Some stream may
// always be reading, so [inbound.limit] alone might never cut the estimate.
func (in *inbound) exactLimit() int {
	limit := in.limit()
	for _, began := range in.laterReads {
		limit -= max(0, MaxRequestBytes-(in.total-began))
	}
	return limit
}

// changeInbound applies a change, and charges the difference that it makes along with some
// overhead. It needs the controller's lock.
func (conn *Conn) changeInbound(overhead int, change func(*inbound)) {
	in := &conn.inbound
	before := in.charged()
	change(in)
	in.bytes = min(max(in.bytes, 0), in.limit())
	conn.charge(usage{requests: in.charged() - before + overhead})
}

// SocketRead reports bytes that were read from the socket.
func (conn *Conn) SocketRead(bytes int) {
	c := conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes >= bulkBytes {
		conn.inbound.lastBulk = time.Now()
	}
	conn.changeInbound(0, func(in *inbound) {
		in.bytes += bytes
		in.total += bytes
	})
}

// overhead is what a call takes before it has a place.
func (call *Call) overhead() int { return callBytes + call.headerBytes }

// countWaiting counts the call among those that wait for a read slot, with 1, or no
// longer, with -1.
func (call *Call) countWaiting(change int) {
	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	call.conn.changeInbound(change*call.overhead(), func(in *inbound) { in.waiting += change })
}

func (call *Call) beginReading() {
	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	call.conn.changeInbound(call.overhead(), func(in *inbound) {
		in.reading++
		if call.hasRequest {
			in.laterReads[call] = in.total
		}
	})
}

// endReading is given the bytes that reached the call. It needs the controller's lock.
func (call *Call) endReading(bytes int) {
	call.conn.changeInbound(-call.overhead(), func(in *inbound) {
		in.reading--
		in.bytes -= bytes
		if call.hasRequest {
			delete(in.laterReads, call)
			in.bytes = min(in.bytes, in.exactLimit())
		}
	})
}
