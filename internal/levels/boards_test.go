package levels

import "testing"

func TestSok(t *testing.T) {
	runCases(t, []readCase{
		{name: "other letters", text: "######\n#pb._#\n#-B--#\n######\n\n#####\n#Pb #\n#####", want: []item{{1, "", "######/#@$. #/# *  #/######"}, {6, "", "#####/#+$ #/#####"}}},
		{name: "ragged", text: " ###\n##@##\n#.$#\n####\n", want: []item{{1, "", " ### /##@##/#.$# /#### "}}},
		{name: "solved", text: "####\n#@*#\n####\n", want: []item{{1, "", "####/#@*#/####"}}},
		{name: "no outer wall", text: "@#$.\n", want: []item{{1, "", "@#$."}}},
		{name: "gap in the wall", text: "## ##\n#@$.#\n#####\n", want: []item{{1, "", "## ##/#@$.#/#####"}}},
		{name: "a player walled off from the only box", text: "-#--\n#@#-\n-#$.\n", want: []item{{1, "", " #  /#@# / #$."}}},
		{name: "no outer wall, and a pocket at the bottom", text: "#--#---\n##$.#--\n--#--#-\n#-----#\n-#-##-@\n", want: []item{{1, "", "#  #   /##$.#  /  #  # /#     #/ # ## @"}}},
		{name: "a label before the first row", text: "Grid: .....\n.TSB.\n#####\n", want: []item{{2, "Grid: .....", "!line 1 seems to end in the first row"}}},
		{name: "line breaks lost", text: "######@$.######", want: []item{{1, "", "!line breaks"}}},
		{name: "decoration", text: "$ #####\n  #@$.# *\n. #####\n", want: []item{{1, "", "  #####  /  #@$.#  /  #####  "}}},
		{name: "sealed room", text: "########\n#@$.#$.#\n########\n", want: []item{{1, "", "########/#@$.#$.#/########"}}},
		{name: "run lengths", text: "7#|#@$2-.#|2(3#)#|\n", want: []item{{1, "", "#######/#@$  .#/#######"}}},
		{name: "run of no-break spaces", text: "7#\n#@$2\u00a0.#\n7#\n", want: []item{{1, "", "#######/#@$  .#/#######"}}},
		{name: "nested runs", text: "2(3(#-)#)\n@$.\n", want: []item{{1, "", "# # # ## # # #/@$.           "}}},
		{name: "runs on lines", text: "5#|\n#@$.#|\n5#\n", want: []item{{1, "", rightGrid}}},
		{name: "run bomb", text: "999(999(999(999(#))))\n\n" + right, want: []item{{1, "", "!4,194,304"}, {3, "", rightGrid}}},
		{name: "ragged bomb", text: "@$.3000#|3000(#|)\n", want: []item{{1, "", "!4,194,304"}}},
		{name: "open bracket", text: "5#\n#@$.2(#\n5#\n", want: []item{{1, "", "!brackets"}}},
		{name: "indented with tabs", text: "\t#####\n\t#@$.#\t\n\t#####\n", want: []item{{1, "", "        #####   /        #@$.#   /        #####   "}}},
		{name: "tab stops", text: "##########\n#@$.\t #\n##########\n", want: []item{{1, "", "##########/#@$.     #/##########"}}},
		{name: "uncertain tabs", text: "@$\t.\n", want: []item{{1, "", "!tabs"}}},
		{name: "no blank lines", text: "; 1\n" + right + "Level 2\n" + left, want: []item{{2, "1", rightGrid}, {6, "Level 2", leftGrid}}},
		{name: "solutions and rules", text: right + "\nSolution 1/1\n3rR2(ul)\n\n##########\n\n11.06.05\n" + left, want: []item{{1, "", rightGrid}, {11, "11.06.05", leftGrid}}},
	})
}

func TestTitles(t *testing.T) {
	runCases(t, []readCase{
		{name: "below wins", text: "; 1\n" + right + "Author: me\nTITLE: One\n\n" + left, want: []item{{2, "One", rightGrid}, {8, "", leftGrid}}},
		{name: "below, after notes", text: "A\n" + right + "\nnote\n\nTitle: One\n", want: []item{{2, "One", rightGrid}}},
		{name: "keyed above", text: "Title: A\nAuthor: me\n" + right + "\nTitle: B\n" + left, want: []item{{3, "A", rightGrid}, {8, "B", leftGrid}}},
		{name: "the collection's", text: "Title: Set\n\n" + right + "\nTitle: One\n", want: []item{{3, "One", rightGrid}}},
	})
	for _, title := range []string{"12", "2345", "X", "B", "TEST", "Bob", "# 1", "#12", "## Level 2", "--- Level 1 ---", "1.", "2020 01 05", "grid", "[1]", "<b>", "a = b", "2-3", "4x5", "XO", "OOPS", "SOS"} {
		c := readCase{want: []item{{2, title, rightGrid}, {7, title, leftGrid}}}
		t.Run(title, func(t *testing.T) { c.check(t, read(t, title+"\n"+right+"\n"+title+"\n"+left, Options{})) })
	}
}

func TestBadBoardIsOneEntry(t *testing.T) {
	for board, cause := range map[string]string{
		"#####\n#@$x#\n#.  #\n#####\n":      `line 6: row 2 has "x"`,
		"##?##\n#@$.#\n#####\n":             `line 5: row 1 has "?"`,
		"#####\n#@$.#\n####x\n":             `line 7: row 3 has "x"`,
		"#####\n#@$.#\nx   #\n#####\n":      `line 7: row 3 has "x"`,
		"#####\n#@$.#\n#abc#\n#####\n":      `line 7: row 3 has "a"`,
		"#####\n#@$.#\n# é #\n#####\n":      `line 7: row 3 has "é"`,
		"#####\n#@$.#\n# 7 #\n#####\n":      `line 7: row 3 has a stray "7"`,
		"#####\n#@$.#\n;   #\n#####\n":      `line 7: row 3 has ";"`,
		"#####\n#@$.# note\n#####\n":        `line 6: row 2 has "n"`,
		"#####\n# $.#\n#####\n":             "no player",
		"#####\n#   #\n#####\n":             "no player",
		"######\n#@$$.#\n######\n":          "unequal boxes and goals: 2 and 1",
		"#####\n#@$.#\n#   #\n":             "no bottom",
		"# # # # #\n# @ $ . #\n# # # # #\n": "spaces between",
		"#   #\n":                           "no player",
		"+ + +\n+ - +\n+ + +\n":             "player",
		"#?#\nSBT\n":                        `line 5: row 1 has "?"`,
		"#@ #\n":                            "no box",
		"....\nSBxT\n....\n":                `line 6: row 2 has "x"`,
		"SBxT\n....\n":                      `line 5: row 1 has "x"`,
		"....\nSBT\n....\n":                 "line 6: row 2 has a width of 3, not 4",
		"#####\n#PXO#\n#_?_#\n#####\n":      `line 7: row 3 has "?"`,
		"0 0 0\n5 4 2\n0 9 0\n":             `line 7: row 3 has "9"`,
		"0 0 0\n1 4 2\n0 0 0\n":             "--format",
	} {
		want := []item{{1, "", rightGrid}, {5, "", "!" + cause}, {6 + countLines(board), "", leftGrid}}
		runCases(t, []readCase{{name: cause, text: right + "\n" + board + "\n" + left, want: want}})
	}
}

func TestCutOffBoard(t *testing.T) {
	for _, board := range []string{"  ####\n###  #\n#@$. #\n#    #\n######", "#####\n#PXO#\n#___#\n#####", "+ + + + +\n+ * @ X +\n+ + + + +"} {
		// The last wall is a corner, which a sok board can do without.
		for n := 3; n < len(board)-1; n++ {
			got := read(t, right+"\n"+board[:n], Options{}).grids()
			if len(got) != 2 || got[0] != rightGrid || got[1][0] != '!' {
				t.Errorf("cut to %q: got %q", board[:n], got)
			}
		}
	}
}

func TestAlphabets(t *testing.T) {
	const all = "######/#+$* #/######"
	runCases(t, []readCase{
		{name: "bare poj", text: "SBT\n\n...\n#TB\n..S\n", want: []item{{1, "", "@$."}, {3, "", "   /#.$/  @"}}},
		{name: "ragen", text: "######\n#SX√_#\n######\n", want: []item{{1, "", all}}},
		{name: "ragen rows that are sok rows", text: "######\n#_P__#\n#_XO_#\n######\n", want: []item{{1, "", "######/# @  #/# $. #/######"}}},
		{name: "vagen", text: " P \t X \t O \t\n _ \t √ \t # \t\n", want: []item{{1, "", "@$./ *#"}}},
		{name: "reasoning-gym", text: "+ + + + + +  \n+ % @ $ - +  \n+ + + + + +  \n", want: []item{{1, "", all}}},
		{name: "sok or reasoning-gym", text: "+ * $\n", want: []item{{1, "", "!sok or reasoning-gym: choose with --format"}}},
		{name: "gym", text: "0 0 0 0 0 0\n0 6 4 3 1 0\n0 0 0 0 0 0\n", want: []item{{1, "", all}}},
		{name: "savetxt", text: "5.000e+00 4.000e+00 2.000e+00\n", want: []item{{1, "", "@$."}}},
		{name: "fraction", text: "5 4 2\n1 1.5 1\n", want: []item{{1, "", `!has "1.5"`}}},
		{name: "bare matrix", text: "4 2 3 0\n0 0 0 0\n", err: "in:1: a matrix of 0 to 4"},
		{name: "as hdu", text: "4 2 3 0\n0 0 0 0\n", opts: Options{Format: "hdu"}, want: []item{{1, "", "@$. /    "}}},
		{name: "as pcgrl", text: "4230\n0001\n", opts: Options{Format: "pcgrl"}, want: []item{{1, "", ".@$ /   #"}}},
		{name: "wrong format", text: "#####\n#PXO#\n#####\n", opts: Options{Format: "sok"}, want: []item{{1, "", `!"X", which is not in the sok alphabet`}}},
		{name: "letters", text: "one\nWWWWWW\nWQBXFW\nWWWWWW\n", opts: Options{Symbols: "WFGXBPQ"}, want: []item{{2, "one", all}}},
		{name: "emoji", text: "🧱🙂📦🎯\n", opts: Options{Symbols: "🧱⬜🎯✅📦🙂😎"}, want: []item{{1, "", "#@$."}}},
		{name: "digits", text: "9 4 5 7\n", opts: Options{Symbols: "9876543"}, want: []item{{1, "", "#@$."}}},
	})
}
