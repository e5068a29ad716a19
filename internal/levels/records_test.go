package levels

import (
	"slices"
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	const one, oneGrid = `{"grid":"SBT"}` + "\n", "@$."
	two := []item{{1, "", "@$./   "}, {1, "", ".$@/   "}}
	runCases(t, []readCase{
		{name: "string", text: `{"id":12345678901234567890123,"grid":"\n#####\r\n#@$.#\n#####\n"}`, want: []item{{1, "12345678901234567890123", rightGrid}}},
		{name: "rows", text: `{"Grid":["#####","#@$.#","#####"],"id":null,"name":"\u00e9\ud83d\ude00\"\\"}`, want: []item{{1, `é😀"\`, rightGrid}}},
		{name: "escaped symbol", text: `{"grid":[["P","\u221a"]]}`, want: []item{{1, "", "@*"}}},
		{name: "bare values", text: `"SBT\n..."` + "\n[\"SBT\"]\n[[5,4,2]]\n", want: []item{{1, "", "@$./   "}, {2, "", oneGrid}, {3, "", oneGrid}}},
		{name: "list of objects", text: "[\n" + one + ",\n" + one + "]", want: []item{{2, "", oneGrid}, {4, "", oneGrid}}},
		{name: "list of strings", text: `["SBT\n...","TBS\n..."]`, want: two},
		{name: "list of row lists", text: `[["SBT","..."],["TBS","..."]]`, want: two},
		{name: "list of matrices", text: `[[[5,4,2],[1,1,1]],[[2,4,5],[1,1,1]]]`, want: two},
		{name: "leetcode", text: "Example 1:\nInput: grid = [[\"S\",\"B\",\"T\"],\n [\".\",\".\",\".\"]]\nOutput: 1\ngrid = [['T','B','S']]", want: []item{{2, "", "@$./   "}, {5, "", ".$@"}}},
		{name: "numpy", text: "[[5. 4. 2.]\n [1. 1. 1.]]\n", want: two[:1]},
		{name: "numpy repr", text: "array([[5, 4, 2],\n       [1, 1, 1]], dtype=uint8)\nb = torch.tensor([[2, 4, 5],\n [1, 1, 1]])\n", want: []item{{1, "", "@$./   "}, {3, "", ".$@/   "}}},
		{name: "matrix in a string", text: `{"grid":"[[5, 4, 2]]"}`, want: []item{{1, "", oneGrid}}},
		{name: "size in a string", text: `{"grid":"1 3\n4 2 3"}`, want: []item{{1, "", oneGrid}}},
		{name: "paths", text: `{"m":{"n":{"x":[1,{}]},"g":"SBT"},"a.b":7}`, opts: Options{GridField: "m.g", IDField: "a.b"}, want: []item{{1, "7", oneGrid}}},
		{name: "no such id", text: one + one, opts: Options{IDField: "key"}, want: []item{{1, "", oneGrid}, {2, "", oneGrid}}, warning: "--id-field"},
		{name: "no such grid", text: `{"board":"SBT"}`, err: "--grid-field"},
		{name: "none of many", text: strings.Repeat(`{"board":"SBT"}`, 2*maxGridless), err: "--grid-field"},
		{name: "first lacks a grid", text: "{\"id\":1}\n" + one, want: []item{{1, "1", `!field "grid" is missing`}, {2, "", oneGrid}}},
		{name: "bare matrix", text: "[[4,2,3,0],[0,0,0,0]]", err: "--format hdu or --format pcgrl"},
		{name: "as hdu", text: "[[4,2,3,0],[0,0,0,0]]", opts: Options{Format: "hdu"}, want: []item{{1, "", "@$. /    "}}},
		{name: "as pcgrl", text: "[[4,2,3,0],[0,0,0,0]]", opts: Options{Format: "pcgrl"}, want: []item{{1, "", ".@$ /    "}}},
		{name: "room_fixed", text: `{"room_state":[[5,4,1]],"room_fixed":[[2,1,1]]}`, want: []item{{1, "", "+$ "}}},
		{name: "nested room_fixed", text: `{"e":{"s":[[5,4,1]],"room_fixed":[[2,1,1]]}}`, opts: Options{GridField: "e.s"}, want: []item{{1, "", "+$ "}}},
		{name: "hidden goal", text: "[[5,4,1]]", want: []item{{1, "", "!room_fixed"}}},
		{name: "list cut between", text: "[" + one, want: []item{{1, "", oneGrid}}, warning: "ends before this list"},
		{name: "list cut inside", text: "[" + one + `,{"grid":"SB`, want: []item{{1, "", oneGrid}, {2, "", "!ends inside"}}, warning: "ends before this list"},
		{name: "text after a record", text: `{"grid":"SBT"}}` + "\n" + one, want: []item{{1, "", oneGrid}, {2, "", oneGrid}}, warning: "rest of the line"},
		{name: "objects at the margin", text: "{\n\"m\":\n{\n\"l\": [\n{},\n{}\n]\n},\n\"grid\":\n[\n[5,4,2]\n]\n}", want: []item{{1, "", oneGrid}}},
		{name: "open to the end", text: one + "[INFO\n[[5,4,2]]\n[[5,4,2]]\n", want: []item{{1, "", oneGrid}, {2, "", "!lines 2 to 4"}}},
		{name: "a list of objects over lines", text: `{"grid":"SBT","steps":[` + "\n{\"a\":1},\n{\"a\":2}]}\n" + one, want: []item{{1, "", oneGrid}, {4, "", oneGrid}}},
		{name: "cut inside a list's record", text: "[\n  {\"grid\":[\"SBT\",\n  " + one + ",  " + one + "]", want: []item{{2, "", "!well-formed"}, {3, "", oneGrid}, {4, "", oneGrid}}},
		{name: "faulty first lines", text: "{}\nnull\n{bad\n" + one, want: []item{{1, "", "!missing"}, {2, "", "!well-formed"}, {3, "", "!well-formed"}, {4, "", oneGrid}}},
		{name: "faulty first string", text: "\"#@$x#\"\n\"SBT\"\n", want: []item{{1, "", `!"x"`}, {2, "", oneGrid}}},
		{name: "quoted title", text: "\"My set\"\n" + one, want: []item{{2, "", oneGrid}}},
		{name: "empty row", text: `{"grid":[" .",""," $"," @"]}`, want: []item{{1, "", "!an empty row"}}},
		{name: "double spacing", text: `{"grid":"#####\n\n#@$.#\n\n#####"}`, want: []item{{1, "", rightGrid}}},
		{name: "first row like a size", text: `{"grid":"3 2\n0 0\n4 0\n0 0"}`, opts: Options{Format: "hdu"}, want: []item{{1, "", ".$/  /@ /  "}}},
		{name: "first brace lost", text: one[1:] + one, want: []item{{1, "", "!"}, {2, "", oneGrid}}},
		{name: "cut inside a pretty grid", text: "[\n [\n  \"SBT\"\n ],\n [\n  \"SB\n [\n  \"SBT\"\n ]\n]", want: []item{{2, "", oneGrid}, {5, "", "!lines 5 to 6"}, {7, "", oneGrid}}},
		{name: "comma lost deep inside", text: "{\"grid\":\"SBT\",\"m\":[\n  {}\n  {}]}", want: []item{{1, "", oneGrid}}},
		{name: "first quote lost", text: "[\n {grid\":\"SBT\"},\n " + one + "]", want: []item{{2, "", "!well-formed"}, {3, "", oneGrid}}},
		{name: "null in a list", text: "[null," + one + "]", want: []item{{1, "", "!not a string"}, {1, "", oneGrid}}},
	})
	for record, cause := range map[string]string{
		`{"grid":"SB`: "not well-formed", `{"grid":[[5,4`: "not well-formed", `{"grid" "SBT"}`: "not well-formed",
		`oops`: "not well-formed", `{"grid":7}`: "not a string", `{"grid":[5,4,2]}`: "not a string",
		`{"grid":""}`: "empty", `{"grid":[[5,4,2],[]]}`: "row 2 is empty", `{"grid":[[5,42]]}`: `"42"`,
		`{"grid":[[5,4,2],[1,1]]}`: "row 2 has a width of 2", `{"grid":[[5,4,2,null]]}`: `"null"`,
		`{`: "not well-formed", `{bad`: "not well-formed", `{id: 2, grid: "SBT"`: "not well-formed", `{id: [[5`: "not well-formed",
		`{"grid":`: "not well-formed", `{"grid":[`: "not well-formed", `{"grid":["SBT",`: "not well-formed",
		`[INFO starting`: "not well-formed", `{ "grid":"SBT",`: "not well-formed",
		`{"grid":[[5,4,1]],"room_fixed":[[2]]}`: "room_fixed is not",
	} {
		c := readCase{want: []item{{1, "", oneGrid}, {2, "", "!" + cause}, {3, "", oneGrid}}}
		t.Run(record, func(t *testing.T) { c.check(t, read(t, one+record+"\n"+one, Options{})) })
	}
}

// Whichever quote or bracket a record has lost, it costs one entry and no other.
func TestALostMarkCostsOneRecord(t *testing.T) {
	for name, file := range map[string]struct{ head, record, between, tail, marks string }{
		"JSON Lines":     {"", `{"id":"x","grid":["#####","#@$.#","#####"]}`, "\n", "", `"]}`},
		"pretty objects": {"", "{\n  \"id\": \"x\",\n  \"grid\": [\n    \"#####\",\n    \"#@$.#\",\n    \"#####\"\n  ]\n}", "\n", "", `"]}`},
		"pretty list":    {"[\n", "  {\n    \"grid\": [\"#####\", \"#@$.#\", \"#####\"],\n    \"id\": \"x\"\n  }", ",\n", "\n]", `"]}`},
	} {
		for i, mark := range file.record {
			if strings.ContainsRune(file.marks, mark) {
				text := file.head + strings.Join([]string{file.record, file.record[:i] + file.record[i+1:], file.record, file.record}, file.between) + file.tail
				grids := read(t, text, Options{}).grids()
				if len(grids) != 4 || grids[1][0] != '!' || !slices.Equal(slices.Delete(grids, 1, 2), slices.Repeat([]string{rightGrid}, 3)) {
					t.Errorf("%s:\n%s\ngives %q", name, text, grids)
				}
			}
		}
	}
}

func TestCSV(t *testing.T) {
	runCases(t, []readCase{
		{name: "commas", text: "id,grid\na,\"" + right + "\"\nb,SBT\n", want: []item{{2, "a", rightGrid}, {6, "b", "@$."}}},
		{name: "semicolons", text: "sep=;\n GRID ;Name\nSBT;x\n;\n", want: []item{{3, "x", "@$."}}},
		{name: "tabs", text: "\tgrid\n0\t[[5, 4, 2]]\n", want: []item{{2, "", "@$."}}},
		{name: "spaces after commas", text: "id, grid\na, \"" + right + "\"\n", want: []item{{2, "a", rightGrid}}},
		{name: "one column", text: "grid\n\"" + right + "\"\nSBT\n", want: []item{{2, "", rightGrid}, {6, "", "@$."}}},
		{name: "escaped lines", text: "id,grid\n,SBT\\n...\n", want: []item{{2, "", "@$./   "}}},
		{name: "named columns", text: "k,m.g\n1,SBT\n", opts: Options{GridField: "m.g", IDField: "K"}, want: []item{{2, "1", "@$."}}},
		{name: "room_fixed", text: "room_state,room_fixed\n5 4 1,2 1 1\n", want: []item{{2, "", "+$ "}}},
		{name: "joined files", text: "id,grid\na,SBT\nid,grid\nb,TBS\n", want: []item{{2, "a", "@$."}, {4, "b", ".$@"}}},
		{name: "unquoted matrix", text: "id,grid\na,5,4,2\n", want: []item{{2, "a", "!quoted"}}},
		{name: "short record", text: "id,grid\na\nb,SBT\n", want: []item{{2, "a", "!empty"}, {3, "b", "@$."}}},
		{name: "bad quote", text: "id,grid\na\",SBT\nb,SBT\n", want: []item{{2, "", "!line 2: bare"}, {3, "b", "@$."}}},
		{name: "cut off", text: "id,grid\na,SBT\nb,\"SBT\n..", want: []item{{2, "a", "@$."}, {3, "", "!quote"}}},
		{name: "open quote above bare grids", text: "id,grid\na,\"SBT\n\nb,SBT\nc,TBS\n", want: []item{{2, "", "!closing quote"}, {4, "b", "@$."}, {5, "c", ".$@"}}},
		{name: "open quote above quoted grids", text: "id,grid\na,\"SBT\nb,\"SBT\"\n", want: []item{{2, "", "!closing quote"}, {3, "b", "@$."}}},
		{name: "open quote on rows", text: "grid,id\n\"#####\n#@$.#\n#####,a\n\"" + right + "\",b\n", want: []item{{2, "", "!lines 2 to 4"}, {5, "b", rightGrid}}},
		{name: "open quote in one column", text: "grid\n\"SBT\nSBT\nSBT\n", want: []item{{2, "", "!lines 2 to 4"}}},
		{name: "bare quote before rows", text: "id,grid\n5\" disk,\"" + right + "\"\nb,SBT\n", want: []item{{2, "", "!lines 2 to 5: bare"}, {6, "b", "@$."}}},
		{name: "quote among rows", text: "id,grid\na,\"#####\n#@\"$.#\n#####\"\nb,SBT\n", want: []item{{2, "", "!lines 2 to 4"}, {5, "b", "@$."}}},
		{name: "comma in a title", text: "id,grid,\"note, long\"\n1, .\\n $\\n @,x\n", want: []item{{2, "1", " ./ $/ @"}}},
		{name: "open quote before a quoted column", text: "\"grid\",\"id\"\n\".....\nSTB..,\"a\"\n\"SBT\",\"b\"\n", want: []item{{2, "", "!lines 2 to 3"}, {4, "b", "@$."}}},
		{name: "open quote before a bare column", text: "grid,id\n\".....\nSTB..,a\nSBT,b\n", want: []item{{2, "", "!lines 2 to 3"}, {4, "b", "@$."}}},
		{name: "all quoted, in one column", text: "\"grid\"\n\"SBT\"\n", want: []item{{2, "", "@$."}}},
		{name: "stray quotes in one column", text: "grid\nSBT\nS\"BT\nSBT\nSB\"T\n", want: []item{{2, "", "@$."}, {3, "", "!bare"}, {4, "", "@$."}, {5, "", "!bare"}}},
		{name: "cut before the last column", text: "id,grid,note\na,\"##\nb,\"" + right + "\",x\n", want: []item{{2, "", "!closing quote"}, {3, "b", rightGrid}}},
		{name: "other column", text: "id,board\na,\"" + right + "\"\n", err: "--grid-field"},
	})
}

func TestSLC(t *testing.T) {
	const rows = "<L>#####</L><L>#@$.#</L><L>#####</L>"
	const head = "<SokobanLevels>\n<Level Id=\"1\">" + rows + "</Level>\n"
	first := item{2, "1", rightGrid}
	runCases(t, []readCase{
		{name: "latin-1", text: "<?xml version='1.0' encoding='ISO-8859-1'?>\n<Level Id='caf\xe9 &amp; >'>" + rows + "</Level>", want: []item{{2, "café & >", rightGrid}}},
		{name: "marked as UTF-8", text: "\uFEFF<?xml version='1.0' encoding='ISO-8859-1'?><Level Id='é'>" + rows + "</Level>", want: []item{{1, "é", rightGrid}}},
		{name: "markup", text: "<LevelCollection><Level SetId='x' Id = '2'><!-- > <L>$</L> --><L><![CDATA[#####]]></L>\n<L>#&#64;$.#</L><L>5#</L><L/></Level>", want: []item{{1, "2", rightGrid}}},
		{name: "bad level", text: head + "<Level Id='2'><L>#@$x.#</L></Level><Level/></SokobanLevels>", want: []item{first, {3, "2", `!row 1 has "x"`}, {3, "", "!empty"}}},
		{name: "no end tag", text: head + "<Level>" + rows + "<Level>" + rows + "</Level></SokobanLevels>", want: []item{first, {3, "", "!no end tag"}, {3, "", rightGrid}}},
		{name: "no start tag", text: head + rows + "</Level></SokobanLevels>", want: []item{first, {3, "", "!no Level tag"}}},
		{name: "cut inside", text: head + "<Level>" + rows, want: []item{first, {3, "", "!ends inside"}}},
		{name: "cut between", text: head, want: []item{first}, warning: "ends before this collection"},
	})
}
