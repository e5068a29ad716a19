package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

func TestSolveAndQueryAgreeWithTheBruteForce(t *testing.T) {
	s := newSite(t, working, func(s *site) { s.config.limits.piece = 1000 })
	puzzles := randomPuzzles(300)
	for _, path := range []string{"/v1/solve", "/v1/query"} {
		lines := s.call("POST "+path+"?metric=pushes-moves&solution=true", string(oracle.HDU(puzzles...))).expect(http.StatusOK).lines()
		if len(lines) != len(puzzles) {
			t.Fatalf("%s: got %d lines for %d puzzles", path, len(lines), len(puzzles))
		}
		for i, got := range lines {
			want := oracle.Solve(puzzles[i], puzzle.PushesMoves)
			replayed, _ := oracle.Replay(puzzles[i], got.Solution)
			if got.Index != i+1 || (got.Status == "unsolvable") == want.Solvable || want.Solvable && replayed != want {
				t.Fatalf("%s: got %+v, want %+v", path, got, want)
			}
		}
	}
}

func TestParameters(t *testing.T) {
	s := newSite(t, working)
	for _, test := range []struct{ query, body, want string }{
		{"metric=moves", corridor, `"metric":"moves"`},
		{"solution=true&notation=words", corridor, `"solution":"Right,Right"`},
		{"grid=true", corridor, `"grid":["######","#@$ .#","######"]`},
		{"format=sok&time_limit=1m", corridor, `"pushes":2`},
		{"symbols=WfgGbpP", "WWWWW\nWpbgW\nWWWWW\n", `"pushes":1`},
		{"grid_field=a.b&id_field=n", `{"n":"first","a":{"b":["#@$.#"]}}`, `"name":"first"`},
	} {
		s.call("POST /v1/solve?"+test.query, test.body, "Content-Type", "application/x-www-form-urlencoded").expect(http.StatusOK, test.want)
	}
}

func TestFormIsReadAsItsFiles(t *testing.T) {
	s := newSite(t, working)
	post := func(parts ...string) reply {
		return s.call("POST /v1/solve", strings.Join(parts, ""), "Content-Type", "multipart/form-data; boundary=cut")
	}
	const field, end = "--cut\r\nContent-Disposition: form-data; name=", "--cut--\r\n"
	const file = field + "f; filename=a.csv\r\n\r\nid,grid\nx,SBT\n\r\n"
	if lines := post(file, file, end).expect(http.StatusOK, `"source":"a.csv"`).lines(); len(lines) != 2 {
		t.Errorf("got %+v, want two records", lines)
	}
	post(file, field+"metric\r\n\r\nmoves\r\n", end).expect(http.StatusBadRequest, "query string")
	post(end).expect(http.StatusBadRequest, "no file")
}

func TestMistakesAreRefusedWithTheirCause(t *testing.T) {
	s := newSite(t)
	for _, test := range []struct {
		line, body string
		status     int
		cause      string
	}{
		{"POST /v1/solve?metrik=moves", corridor, 400, "unknown parameter"},
		{"POST /v1/solve?metric=time", corridor, 400, "unknown metric"},
		{"POST /v1/solve?metric=moves&metric=pushes", corridor, 400, "given 2 times"},
		{"POST /v1/solve?solution=maybe", corridor, 400, "not true or false"},
		{"POST /v1/solve?time_limit=0s", corridor, 400, "above 0"},
		{"POST /v1/solve?symbols=ab", corridor, 400, "symbols"},
		{"POST /v1/solve?%zz", corridor, 400, "malformed"},
		{"POST /v1/query?time_limit=1s", corridor, 400, "unknown parameter"},
		{"POST /v1/solve", "", 400, "no puzzle found"},
		{"POST /v1/query", "some prose", 400, "no puzzle found"},
		{"POST /v1/jobs", "some prose", 400, "no puzzle found"},
		{"GET /v1/jobs?all=true", "", 400, "takes none"},
		{"GET /v1/answers/abc", "", 400, "not a key"},
		{"GET /v1/answers/" + puzzle.Key{}.String(), "", 404, "no answer"},
		{"GET /v1/jobs/aaaaaaaaaaaa/results", "", 404, "no such job"},
		{"POST /v1/jobs/*/cancel", "", 404, "no such job"},
		{"GET /v2/solve", "", 404, "openapi.yaml"},
		{"GET /v1/solve", "", 405, "takes POST"},
		{"POST /", "", 405, "takes GET"},
	} {
		s.call(test.line, test.body).expect(test.status, `{"error":`, test.cause)
	}
	s.awaitJobs(0)
}

func TestQueryNeverSolves(t *testing.T) {
	s := newSite(t, working)
	s.call("POST /v1/query", corridor).expect(http.StatusOK, `"status":"miss"`)
	key := s.call("POST /v1/solve", corridor).expect(http.StatusOK, `"cached":false`).lines()[0].Key
	s.call("GET /v1/answers/"+key, "").expect(http.StatusOK, `"pushes":2`, `"cached":true`)
}

func TestWarningsFollowTheRecords(t *testing.T) {
	s := newSite(t, working)
	miscounted := "5" + string(oracle.HDU(randomPuzzles(2)...))[1:]
	for _, path := range []string{"/v1/solve", "/v1/query"} {
		lines := s.call("POST "+path, miscounted).expect(http.StatusOK).lines()
		if len(lines) != 3 || lines[1].Index != 2 || lines[2].Warning == "" {
			t.Errorf("%s: got %+v, want two records and a warning", path, lines)
		}
	}
	s.call("POST /v1/jobs", miscounted).expect(http.StatusCreated, `"warnings":["-:`)
}

func TestLateFailureBreaksTheReply(t *testing.T) {
	s := newSite(t, working)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(packer.Write(oracle.HDU(randomPuzzles(1000)...)))
	packer.Close()
	for _, path := range []string{"/v1/solve", "/v1/query"} {
		got := s.call("POST "+path, packed.String()[:packed.Len()/2])
		lines := got.lines()
		if !errors.Is(got.broken, io.ErrUnexpectedEOF) || len(lines) < 2 || lines[0].Index != 1 {
			t.Fatalf("%s: got %d lines and the error %v, want records and a broken reply", path, len(lines), got.broken)
		}
		if last := lines[len(lines)-1]; last.Index != 0 || !strings.Contains(last.Error, "unexpected EOF") {
			t.Errorf("%s: the last line is %+v, want the cause", path, last)
		}
	}
}

func TestDetachedJob(t *testing.T) {
	s := newSite(t)
	created := s.call("POST /v1/jobs?solution=true", corridor).expect(http.StatusCreated, `"state":"running"`, `"puzzles":1`)
	path := created.header.Get("Location")
	results := s.start(s.request("GET "+path+"/results?notation=nsew", ""))
	s.work()
	(<-results).expect(http.StatusOK, `"solution":"EE"`)
	s.call("GET "+path, "").expect(http.StatusOK, `"state":"done"`)
	s.call("POST "+path+"/cancel", "").expect(http.StatusOK, `"state":"done"`)
}

func TestCancelledJobHasNoResults(t *testing.T) {
	s := newSite(t)
	path := "/v1/jobs/" + s.detach()
	s.call("POST "+path+"/cancel", "").expect(http.StatusOK, `"state":"cancelled"`)
	s.call("GET "+path+"/results", "").expect(http.StatusConflict, "cancelled")
}

func TestCancellingFailsTheSolveRequest(t *testing.T) {
	s := newSite(t)
	solving := s.start(s.request("POST /v1/solve", corridor))
	path := "/v1/jobs/" + string(s.awaitJobs(1)[0].ID)
	s.call("GET "+path+"/results", "").expect(http.StatusConflict, "attached")
	s.call("POST "+path+"/cancel", "").expect(http.StatusOK)
	(<-solving).expect(http.StatusConflict, "cancelled")
}

func TestHangingUpCancelsTheJob(t *testing.T) {
	s := newSite(t)
	ctx, hangUp := context.WithCancel(t.Context())
	solving := s.start(s.request("POST /v1/solve", corridor).WithContext(ctx))
	s.awaitJobs(1)
	hangUp()
	<-solving
	s.awaitJobs(0)
}

func TestStoppingFailsRequestsAndDeletesTheirJobs(t *testing.T) {
	s := newSite(t)
	solving := s.start(s.request("POST /v1/solve", corridor))
	s.awaitJobs(1)
	s.stop()
	(<-solving).expect(http.StatusServiceUnavailable, "stopping")
	if jobs := must(s.config.Queue.Jobs(t.Context())); len(jobs) != 0 {
		t.Errorf("left %+v behind", jobs)
	}
}
