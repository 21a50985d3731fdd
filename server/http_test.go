package main

import (
	"bufio"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// startHTTP starts a server with an HTTP listener, and returns that one's address too.
func startHTTP(t *testing.T, flags ...string) (*servertest.Server, string) {
	address := servertest.FreeAddress(t)
	return servertest.Start(t, append([]string{"--http-listen", address}, flags...)...), address
}

func TestContractOverHTTP(t *testing.T) {
	t.Parallel()
	_, address := startHTTP(t, "--max-cells", "4000000")
	for name, promise := range promises {
		t.Run("gRPC-Web/"+name, func(t *testing.T) { promise(t, servertest.ConnectHTTP(t, address, connecthttp.WithGRPCWeb())) })
		codec := connect.CodecNameJSON
		if strings.HasPrefix(name, "bad requests") {
			codec = connect.CodecNameProto // JSON cannot say some of them
		}
		t.Run("Connect/"+name, func(t *testing.T) { promise(t, servertest.ConnectHTTP(t, address, connecthttp.WithSendCodec(codec))) })
	}
}

// An httpReply is a response that has been read.
type httpReply struct {
	status int
	header http.Header
	body   string
}

// fetch makes a request with the given pairs of header names and values.
func fetch(t *testing.T, method, url, body string, headers ...string) httpReply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return httpReply{status: response.StatusCode, header: response.Header, body: string(text)}
}

func methodURL(address, method string) string {
	return "http://" + address + "/minesweeper.v1.MinesweeperService/" + method
}

func TestJSONAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	server, address := startHTTP(t, "--metrics-listen", "127.0.0.1:0")
	for body, want := range map[string]struct {
		status       int
		reason, text string
	}{
		``:                             {http.StatusOK, "", `"gameId"`},
		`{"keep_mines_hidden": true}`:  {http.StatusOK, "", `"gameId"`},
		`{"spec": {"rowz": 3}}`:        {http.StatusBadRequest, "INVALID_FIELD", "rowz"},
		`{'layout': ['EM']}`:           {http.StatusBadRequest, "INVALID_FIELD", "cannot be decoded"},
		strings.Repeat(`{},`, 200_000): {http.StatusBadRequest, "INVALID_FIELD", "at most 10000"},
		strings.Repeat(` `, 4<<20+1):   {http.StatusTooManyRequests, "", "4194304"},
	} {
		reply := fetch(t, http.MethodPost, methodURL(address, "NewGame"), body, "Content-Type", "application/json")
		wantText(t, reply.body, want.text)
		wantEqual(t, "the status", reply.status, want.status)
		wantEqual(t, "the reason", reply.header.Get("Trailer-Minesweeper-Reason"), want.reason)
	}
	wantEqual(t, "calls counted", server.Metric(`minesweeper_calls_total{code="OK",method="NewGame"}`), 2)
}

func TestOnlyAPostToAKnownMethodIsACall(t *testing.T) {
	t.Parallel()
	_, address := startHTTP(t)
	reply := fetch(t, http.MethodGet, methodURL(address, "GenerateBoard?encoding=json&message={}"), "")
	wantEqual(t, "the status of a GET", reply.status, http.StatusMethodNotAllowed)
	for _, method := range []string{"Dig", "Simulate"} {
		reply = fetch(t, http.MethodPost, methodURL(address, method), "{}", "Content-Type", "application/json")
		wantEqual(t, "the status of "+method, reply.status, http.StatusNotImplemented)
		reply = fetch(t, http.MethodPost, methodURL(address, method), "", "Content-Type", "application/grpc-web")
		wantEqual(t, "its status in gRPC-Web", reply.header.Get("Grpc-Status"), "12")
	}
}

func TestABodyOfNoStatedLength(t *testing.T) {
	t.Parallel()
	_, address := startHTTP(t)
	for spaces, want := range map[int]int{0: http.StatusOK, 1 << 20: http.StatusOK, 4 << 20: http.StatusTooManyRequests} {
		body := io.MultiReader(strings.NewReader(strings.Repeat(" ", spaces)), strings.NewReader(`{"layout": ["EM"]}`))
		response, err := http.Post(methodURL(address, "NewGame"), "application/json", body)
		must(t, err)
		must(t, response.Body.Close())
		wantEqual(t, fmt.Sprint("the status after spaces: ", spaces), response.StatusCode, want)
	}
}

// webTextFrames makes a call in gRPC-Web's text mode, and returns a function that reads the next frame.
func webTextFrames(t *testing.T, url string, request proto.Message) func() []byte {
	data, err := proto.Marshal(request)
	must(t, err)
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(data))), data...)
	response, err := http.Post(url, "application/grpc-web-text", strings.NewReader(base64.StdEncoding.EncodeToString(frame)))
	must(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	wantEqual(t, "the content type", response.Header.Get("Content-Type"), "application/grpc-web-text")
	var decoded []byte
	take := func(count int) (taken []byte) {
		for len(decoded) < count { // any group of four may be padded
			var group [4]byte
			_, err := io.ReadFull(response.Body, group[:])
			must(t, err)
			decoded, err = base64.StdEncoding.AppendDecode(decoded, group[:])
			must(t, err)
		}
		taken, decoded = decoded[:count], decoded[count:]
		return taken
	}
	return func() []byte { return take(int(binary.BigEndian.Uint32(take(5)[1:]))) }
}

func TestWatchInWebTextMode(t *testing.T) {
	t.Parallel()
	server, address := startHTTP(t)
	var made pb.NewGameResponse
	must(t, proto.Unmarshal(webTextFrames(t, methodURL(address, "NewGame"), &pb.NewGameRequest{Layout: servertest.CornerMine(300)})(), &made))
	next := webTextFrames(t, methodURL(address, "Watch"), &pb.WatchRequest{GameId: made.GameId})
	var message pb.WatchResponse
	must(t, proto.Unmarshal(next(), &message))
	wantSame(t, "the snapshot", message.GetSnapshot(), made.Game)

	servertest.Connect(t, server.Addr).Move(made.GameId, "resign")
	must(t, proto.Unmarshal(next(), &message))
	wantEqual(t, "the state", message.GetUpdate().GetProgress().GetState(), pb.State_STATE_RESIGNED)
	wantText(t, string(next()), "grpc-status: 0")
}

func TestGzipRequests(t *testing.T) {
	t.Parallel()
	_, address := startHTTP(t)
	zipped := func(text string) string {
		var data strings.Builder
		writer := gzip.NewWriter(&data)
		_, err := io.WriteString(writer, text)
		must(t, err)
		must(t, writer.Close())
		return data.String()
	}
	large := zipped(strings.Repeat(" ", 1<<20) + `{"layout": ["EM"]}`)
	for body, want := range map[string]string{
		zipped(`{"layout": ["EM"]}`):              `["EE"]`,
		zipped(`{"layout":`) + zipped(` ["EM"]}`): `["EE"]`,
		large: `["EE"]`,
		large[:len(large)-4] + "\x01\x00\x00\x00": "INVALID_FIELD",
		zipped(strings.Repeat(" ", 4<<20+1)):      "at most 4194304",
	} {
		reply := fetch(t, http.MethodPost, methodURL(address, "NewGame"), body, "Content-Type", "application/json", "Content-Encoding", "gzip")
		wantText(t, reply.body, want)
	}
}

func TestOnlyNamedPagesMayCall(t *testing.T) {
	t.Parallel()
	_, closed := startHTTP(t)
	_, open := startHTTP(t, "--cors-origin", "https://A.example:443", "--cors-origin", "http://b.example:8000")
	mayCall := func(address, origin string) bool {
		reply := fetch(t, http.MethodOptions, methodURL(address, "Play"), "", "Origin", origin,
			"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type,x-grpc-web")
		return reply.header.Get("Access-Control-Allow-Origin") != ""
	}
	wantEqual(t, "by default", mayCall(closed, "https://a.example"), false)
	wantEqual(t, "the first origin", mayCall(open, "https://a.example"), true)
	wantEqual(t, "the second origin", mayCall(open, "http://b.example:8000"), true)
	wantEqual(t, "another origin", mayCall(open, "http://b.example"), false)

	for _, call := range []struct {
		address, origin, site string
		want                  int
	}{
		{closed, "https://a.example", "cross-site", http.StatusForbidden},
		{closed, "http://a.example", "", http.StatusForbidden},
		{closed, "https://proxy.example", "same-origin", http.StatusOK},
		{closed, "http://" + closed, "", http.StatusOK},
		{open, "https://a.example", "cross-site", http.StatusOK},
		{open, "https://c.example", "cross-site", http.StatusForbidden},
	} {
		reply := fetch(t, http.MethodPost, methodURL(call.address, "NewGame"), "{}", "Origin", call.origin, "Sec-Fetch-Site", call.site, "Content-Type", "application/json")
		wantEqual(t, fmt.Sprint("the status of ", call), reply.status, call.want)
	}

	reply := fetch(t, http.MethodPost, methodURL(open, "GetGame"), "{}", "Origin", "https://a.example", "Content-Type", "application/json")
	wantText(t, strings.ToLower(reply.header.Get("Access-Control-Expose-Headers")), "grpc-status", "trailer-minesweeper-reason")
}

func TestAStopEndsHTTPStreams(t *testing.T) {
	t.Parallel()
	server, address := startHTTP(t, "--shutdown-timeout", "300000h")
	c := servertest.ConnectHTTP(t, address)
	stream, _ := c.Follow(c.NewLayout("EM").GameId, nil)
	server.Stop(syscall.SIGTERM)
	wantVerdict(t, errOf(stream.Recv()), tryAgain)
	wantEqual(t, "it stopped at its deadline", strings.Contains(server.Log(), "deadline"), false)
}

func TestAStalledBrowserCostsOnlyItsOwnConnection(t *testing.T) {
	t.Parallel()
	server, address := startHTTP(t, append([]string{"--metrics-listen", "127.0.0.1:0"}, servertest.SmallMemory...)...)
	c := servertest.ConnectHTTP(t, address)
	id := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(1000)}).GameId
	reading, _ := c.Follow(id, nil)

	// More replies than a socket's buffers hold, asked for in a row.
	request := fmt.Sprintf(`{"gameId": %q}`, id)
	request = fmt.Sprintf("POST %s HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", methodURL(address, "GetGame"), len(request), request)
	for range 10 {
		stalled, err := net.Dial("tcp", address)
		must(t, err)
		must(t, stalled.(*net.TCPConn).SetReadBuffer(4<<10))
		defer func() { _ = stalled.Close() }()
		_, err = io.WriteString(stalled, strings.Repeat(request, 20))
		must(t, err)
	}
	eventually(t, "a stalled connection is closed", func() bool { return server.Metric("minesweeper_connections_closed_total") > 0 })
	c.Move(id, "reveal 0,0")
	must(t, errOf(reading.Recv()))
}

func TestOldHTTPConnectionsAreAskedToLeave(t *testing.T) {
	t.Parallel()
	_, address := startHTTP(t, "--max-connection-age", "100ms")
	conn, err := net.Dial("tcp", address)
	must(t, err)
	defer func() { _ = conn.Close() }()
	replies := bufio.NewReader(conn)
	eventually(t, "a reply closes its connection", func() bool {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, methodURL(address, "NewGame"), nil)
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		must(t, request.Write(conn))
		response, err := http.ReadResponse(replies, request)
		must(t, err)
		must(t, response.Body.Close())
		return response.StatusCode == http.StatusOK && response.Close
	})
}
