package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReadToken(t *testing.T) {
	dir := t.TempDir()
	read := func(name string) string {
		token, err := readToken(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	for name, text := range map[string]string{"chosen": "secret\n", "blank": "\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	if token := read("chosen"); token != "secret" {
		t.Errorf("read %q, want the token in the file", token)
	}
	made := read("missing")
	if again, other := read("missing"), read("blank"); made == "" || again != made || other == "" || other == made {
		t.Errorf("made %q, read it back as %q, then made %q", made, again, other)
	}
	if info, err := os.Stat(filepath.Join(dir, "missing")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the new file is not its owner's alone: %v, %v", info, err)
	}
	if _, err := readToken(dir); err == nil {
		t.Error("a directory gave a token")
	}
}
