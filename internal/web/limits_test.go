package web

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// dial returns a bare connection, for behaving as no HTTP library would.
func (s *site) dial() net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
	s.Cleanup(func() { conn.Close() })
	renew(conn.SetDeadline, patience)
	return conn
}

// sendThenRead reads nothing until the whole request is sent.
func (s *site) sendThenRead(request *http.Request) reply {
	s.Helper()
	conn := s.dial()
	if err := request.Write(conn); err != nil {
		s.Fatal(err)
	}
	return s.readReply(conn)
}

func (s *site) readReply(conn net.Conn) reply {
	s.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return reply{s.T, response.StatusCode, response.Header, string(body), err}
}

// Both bulk and its records are more than a socket's buffers hold.
const bulkPuzzles = 12000

var bulk = strings.Repeat(`{"id":"`+strings.Repeat("n", 990)+`","grid":["#@$.#"]}`+"\n", bulkPuzzles)

func TestClientMaySendEverythingBeforeItReads(t *testing.T) {
	s := newSite(t, working)
	got := s.sendThenRead(s.request("POST /v1/solve", bulk)).expect(http.StatusOK)
	if count := strings.Count(got.body, `"pushes":1`); count != bulkPuzzles {
		t.Errorf("got %d answers, want %d", count, bulkPuzzles)
	}
	s.sendThenRead(s.request("POST /v1/solve?metric=time", bulk)).expect(http.StatusBadRequest, "unknown metric")
}

func TestBodySize(t *testing.T) {
	s := newSite(t, func(s *site) { s.config.limits.piece, s.config.limits.spool, s.config.limits.body = 100, 1000, 2000 })
	padded := func(size int) string { return corridor + strings.Repeat("\n", size-len(corridor)) }
	s.call("POST /v1/query", padded(2001)).expect(http.StatusRequestEntityTooLarge, "over the limit")
	s.call("POST /v1/query", padded(1101)).expect(http.StatusTooManyRequests, "large bodies")
	for _, size := range []int{99, 100, 101, 1100, 1100} {
		s.call("POST /v1/query", padded(size)).expect(http.StatusOK, "miss")
	}
}

func TestBodyOfUnstatedSize(t *testing.T) {
	s := newSite(t, func(s *site) { s.config.limits.body = int64(len(corridor)) })
	for body, status := range map[string]int{corridor: http.StatusOK, corridor + "\n": http.StatusRequestEntityTooLarge} {
		request := s.request("POST /v1/query", body)
		request.ContentLength = -1
		s.send(request).expect(status)
	}
}

func TestFullWorkerRefusesWorkButCanBeControlled(t *testing.T) {
	s := newSite(t, func(s *site) { s.config.limits.requests = 1 })
	solving := s.start(s.request("POST /v1/solve", corridor))
	job := s.awaitJobs(1)[0]
	if s.call("POST /v1/query", corridor).expect(http.StatusTooManyRequests, "limit of 1").header.Get("Retry-After") == "" {
		t.Error("the refusal does not say when to try again")
	}
	s.call("POST /v1/jobs/"+string(job.ID)+"/cancel", "").expect(http.StatusOK)
	<-solving
	s.call("POST /v1/query", corridor).expect(http.StatusOK)
}

const partialBody = "POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n" + corridor

func TestBodyThatBreaksOffIsNotSolved(t *testing.T) {
	s := newSite(t)
	conn := s.dial().(*net.TCPConn)
	must(io.WriteString(conn, partialBody))
	if err := conn.CloseWrite(); err != nil {
		t.Fatal(err)
	}
	s.readReply(conn).expect(http.StatusBadRequest, "broke off")
}

func impatient(s *site) { s.config.limits.header, s.config.limits.stall = 2*time.Second, 2*time.Second }

func TestSlowSendersAreCutOff(t *testing.T) {
	s := newSite(t, impatient)
	headers, body := s.dial(), s.dial()
	must(io.WriteString(headers, "GET / HTTP/1.1\r\n"))
	must(io.WriteString(body, partialBody))
	s.readReply(body).expect(http.StatusRequestTimeout, "too slowly")
	if _, err := io.ReadAll(headers); err != nil {
		t.Errorf("the connection with unfinished headers was not closed: %v", err)
	}
}

func TestClientThatStopsReadingLosesItsJob(t *testing.T) {
	s := newSite(t, impatient)
	if err := s.request("POST /v1/solve", bulk).Write(s.dial()); err != nil {
		t.Fatal(err)
	}
	s.awaitJobs(1)
	s.work()
	s.awaitJobs(0)
}

func TestWaitingForResultsIsNotSlowness(t *testing.T) {
	s := newSite(t, impatient)
	solving := s.start(s.request("POST /v1/solve", corridor))
	s.awaitJobs(1)
	must(io.ReadAll(s.dial())) // ends when a later connection has run out of time
	s.work()
	(<-solving).expect(http.StatusOK, `"pushes":2`)
}
