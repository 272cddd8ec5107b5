package tables

import "testing"

func TestResultsShareNoMemory(t *testing.T) {
	rows, a, b, zeros := Blank(2)
	if &rows[0][0] == &rows[1][0] || a == b || zeros[0] == zeros[1] {
		t.Error("two results share memory")
	}
}
