package levels

import (
	"fmt"
	"strings"
	"testing"
)

func TestSized(t *testing.T) {
	const good, goodGrid = "2 3\n4 2 3\n0 1 0\n", "@$./ # "
	runCases(t, []readCase{
		{name: "counted", text: "2\n" + good + good, want: []item{{2, "", goodGrid}, {5, "", goodGrid}}},
		{name: "no count", text: good, want: []item{{1, "", goodGrid}}},
		{name: "commas", text: "1,,\n2,3,\n4,2,3\n,,\n0,1,0\n", want: []item{{2, "", goodGrid}}},
		{name: "run together", text: "2 3\n423\n010\n", want: []item{{1, "", goodGrid}}},
		{name: "one line", text: "2 3\n4 2 3 0 1 0\n", want: []item{{1, "", goodGrid}}},
		{name: "one column", text: "3 1\n4\n2\n3\n3 1\n3\n2\n4\n", want: []item{{1, "", "@/$/."}, {5, "", "./$/@"}}},
		{name: "two columns", text: "2 2\n4 2\n3 1\n2 2\n2 4\n1 3\n", want: []item{{1, "", "@$/.#"}, {4, "", "$@/#."}}},
		{name: "wrong count", text: "100\n" + good, want: []item{{2, "", goodGrid}}, warning: "in:1: its count of grids is 100, but it holds 1"},
		{name: "joined files", text: "1\n" + good + "\uFEFF1\n" + good, want: []item{{2, "", goodGrid}, {6, "", goodGrid}}},
		{name: "cut at a row", text: good + "2 3\n4 2 3\n", want: []item{{1, "", goodGrid}, {4, "", "!after 1 of its 2 rows"}}},
		{name: "cut in a row", text: good + "2 3\n4 2 3\n0", want: []item{{1, "", goodGrid}, {4, "", "!line 6: row 2 has a width of 1"}}},
		{name: "cut at the size", text: "1\n2 3", want: []item{{2, "", "!ends inside"}}},
		{name: "extra row", text: good + "0 0 0\n" + good, want: []item{{1, "", goodGrid}, {5, "", goodGrid}}, warning: "in:4: passed over rows"},
		{name: "no size", text: good + "4 2 3\n0 1 0\n" + good, want: []item{{1, "", goodGrid}, {4, "", `!no "rows cols" line`}, {6, "", goodGrid}}},
		{name: "lying size", text: "100000 100000\n4 2 3\n" + good, want: []item{{1, "", "!4,194,304"}, {3, "", goodGrid}}},
		{name: "absurd size", text: "99999999999999999999 7\n", want: []item{{1, "", "!4,194,304"}}},
		{name: "poj", text: "1 3\nSBT\n2 3\n###\nTBS\n0 0\n", want: []item{{1, "", "@$."}, {3, "", "###/.$@"}}},
		{name: "poj missing row", text: "2 3\nSBT\n1 3\nTBS\n0 0\n", want: []item{{1, "", "!after 1 of its 2 rows"}, {3, "", ".$@"}}},
		{name: "poj bad last grid", text: "2 3\nS?T\n...\n0 0\n", want: []item{{1, "", `!line 2: row 1 has "?"`}}},
		{name: "size as a sok title", text: "3 5\n" + right, want: []item{{2, "3 5", rightGrid}}},
		{name: "other formats follow", text: good + "1 3\nSBT\n\n" + right, want: []item{{1, "", goodGrid}, {4, "", "@$."}, {7, "", rightGrid}}},
	})
}

func TestBadGridCostsNoOther(t *testing.T) {
	const good, goodGrid = "3 3\n4 2 3\n0 1 0\n1 1 0\n", "@$./ # /## "
	for bad, cause := range map[string]string{
		"3 3\n4 2 3\n0 1\n1 1 0\n":         "line 12: row 2 has a width of 2, not 3",
		"3 3\n4 0 0\n2 3\n1 1 0\n":         "line 12: row 2 has a width of 2, not 3",
		"3 3\n2 3\n4 0 0\n1 1 0\n":         "line 11: row 1 has a width of 2, not 3",
		"3 3\n4 2 3\n0 1 0\n1 1\n":         "line 13: row 3 has a width of 2, not 3",
		"3 3\n4 2 3\n0 1 0\n1\n":           "line 13: row 3 has a width of 1, not 3",
		"3 3\n4 2 3\n0 1 0 0\n1 1 0\n":     "line 12: row 2 has a width of 4, not 3",
		"3 3\n4 2 3\n0 7 0\n1 1 0\n":       `line 12: row 2 has "7"`,
		"3 3\n4 2 3\n0 -1 0\n1 1 0\n":      `line 12: row 2 has "-"`,
		"3 3\n4 2 3\n0 1 0\n":              "ends after 2 of its 3 rows",
		"3 3\n":                            "ends after 0 of its 3 rows",
		"2 2\n4 2 3\n0 1 0\n1 1 0\n":       "width of 3, not 2",
		"3 3\n0 2 3\n0 1 0\n1 1 0\n":       "no player",
		"3 3\n4 2 3\n0 2 0\n1 1 0\n":       "2 boxes",
		"3 3\n4 2 3\n0 2 3\n1 1 0\n":       "2 boxes",
		"3 2\n4 2\n3\n1 1\n":               "width of 1, not 2",
		"0 3\n":                            "empty",
		"9999 9999\n4 2 3\n1 1 0\n1 1 0\n": "4,194,304",
	} {
		c := readCase{text: "30\n" + good + good + bad + strings.Repeat(good, 27)}
		c.want = []item{{2, "", goodGrid}, {6, "", goodGrid}, {10, "", "!" + cause}}
		for i := range 27 {
			c.want = append(c.want, item{10 + strings.Count(bad, "\n") + 4*i, "", goodGrid})
		}
		t.Run(cause, func(t *testing.T) { c.check(t, read(t, c.text, Options{})) })
	}
}

// openHDU returns an hdu grid without walls.
func openHDU(height, width int) string {
	row := strings.Repeat("0 ", width-1) + "0\n"
	return fmt.Sprintf("%d %d\n4 2 3%s%s", height, width, row[5:], strings.Repeat(row, height-1))
}

func TestLargestGrids(t *testing.T) {
	for _, size := range [][2]int{{2048, 2048}, {1, 4194304}} {
		got := readFrom(strings.NewReader(openHDU(size[0], size[1])), Options{})
		if len(got.items) != 1 || len(got.items[0].grid) != size[0]*(size[1]+1)-1 {
			t.Errorf("%v: got %.80q, %s", size, got.grids(), got.err)
		}
	}
}
