package evidence

import (
	"strconv"
	"testing"

	"programs/check"
)

func town(n int) []Person {
	tests := []Status{0: "positive", "negative", "negative", "negative", 9: ""}
	return check.Fill(n, func(i int) Person { return Person{strconv.Itoa(i), tests[i%10], i%2 == 1} })
}

func TestSmall(t *testing.T) {
	check.Same(t, expectedSick, ExpectedSick, check.Of(town(0), town(1), town(7), town(12)), check.Of(0.0, 2.0))
	check.Value(t, ExpectedSick(town(13), 2), 3.11201746466742)
}

func TestLarge(t *testing.T) {
	check.Value(t, ExpectedSick(town(2000), 2), 416.950258308543)
}
