package randprog_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/liftgen/liftgen/internal/randprog"
)

// slow is how long lifting a program may take without remark.
const slow = 2 * time.Second

// One spelling may show that a part of a program is dead where another does not, and so
// have a lower cost. A long run may have one such disagreement in this many programs.
const disagreement, programsPerDisagreement = "spellings disagree", 400

// A tally adds up trials.
type tally struct {
	programs, lifted, failed        int
	compared, panicked              int
	unsupported, tooLarge, overflow int
	lifting, running                time.Duration
}

func (t *tally) add(tr *trial) {
	if t.programs++; tr.lifted() {
		t.lifted++
	}
	t.failed += min(len(tr.failures), 1)
	t.compared += tr.result.Compared
	t.panicked += tr.result.Panicked
	t.unsupported += tr.result.Unsupported
	t.tooLarge += tr.result.TooLarge
	t.overflow += tr.result.Overflow
	t.lifting += tr.lifting
	t.running += tr.result.Took
}

func (t *tally) share() float64 { return float64(t.lifted) / float64(t.programs) }

const heading = "family\tprograms\tlifted\tfailed\tinputs\tboth panic\tunsupported\ttoo large\toverflow\tlift\trun\n"

func (t *tally) row(name string) string {
	if t.programs == 0 {
		return ""
	}
	return fmt.Sprintf("%s\t%d\t%.1f%%\t%d\t%d\t%d\t%d\t%d\t%d\t%.1fs\t%.1fs\n", name, t.programs, 100*t.share(), t.failed,
		t.compared+t.unsupported+t.tooLarge+t.overflow, t.panicked, t.unsupported, t.tooLarge, t.overflow, t.lifting.Seconds(), t.running.Seconds())
}

// A report logs failures as batches end, and a summary after the last.
type report struct {
	t        *testing.T
	families []randprog.Family

	mu                 sync.Mutex
	byFamily           map[string]*tally
	liftable, all      tally
	kinds, reasons     map[string]int // of failures, and for refusing liftable programs
	compiling, running time.Duration
}

func newReport(t *testing.T, families []randprog.Family) *report {
	r := &report{t: t, families: families, byFamily: map[string]*tally{}, kinds: map[string]int{}, reasons: map[string]int{}}
	for _, f := range families {
		r.byFamily[f.Name] = &tally{}
	}
	return r
}

func (r *report) add(b *batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.compiling += b.compiling
	r.running += b.running
	for _, tr := range b.trials {
		r.all.add(tr)
		r.byFamily[tr.family.Name].add(tr)
		for _, f := range tr.failures {
			r.kinds[f.kind]++
			report := r.t.Errorf
			if f.kind == disagreement && r.kinds[f.kind] <= *programs/programsPerDisagreement {
				report = r.t.Logf
			}
			report("FAILED %s, seed %d: %s: %s\n%s\n%s", tr.family.Name, tr.seed, f.kind, f.detail, f.show(tr), tr.command())
		}
		if tr.lifting > slow {
			r.t.Logf("SLOW %s, seed %d: its spellings took %.1fs, and the last %.80v", tr.family.Name, tr.seed, tr.lifting.Seconds(), tr.verdict)
		}
		if tr.family.Promise == randprog.Lifts {
			r.addLiftable(tr)
		}
	}
}

// show returns the source at fault, unless the failure's detail has it.
func (f failure) show(tr *trial) []byte {
	if strings.Contains(f.detail, "//lift:gen") {
		return nil
	}
	return tr.source
}

func (r *report) addLiftable(tr *trial) {
	r.liftable.add(tr)
	if tr.refusal != "" {
		r.reasons[tr.reason()]++
	}
	switch {
	case !*refusals:
	case tr.refusal != "":
		r.t.Logf("REFUSED %s, seed %d: %s\n%s", tr.family.Name, tr.seed, tr.refusal, tr.source)
	case tr.result.Declined != "":
		r.t.Logf("DECLINED %s, seed %d, answering %d inputs: %s\n%s", tr.family.Name, tr.seed, tr.result.Compared, tr.result.Declined, tr.source)
	}
}

func (r *report) finish() {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, heading)
	for _, f := range r.families {
		fmt.Fprint(table, r.byFamily[f.Name].row(f.Name))
	}
	fmt.Fprint(table, r.liftable.row("liftable"), r.all.row("all"))
	table.Flush()
	r.t.Logf("SUMMARY\n%s\nall workers spent %.0fs lifting, %.0fs compiling and %.0fs running\n%s%s", &text,
		r.all.lifting.Seconds(), r.compiling.Seconds(), r.running.Seconds(),
		commonest("failures", r.kinds), commonest("refusals of liftable programs", r.reasons))
	if r.liftable.programs > 0 {
		assert.GreaterOrEqual(r.t, r.liftable.share(), minLifted, "too few of the liftable programs lift; -refusals lists the rest")
	}
}

func commonest(title string, counts map[string]int) string {
	if len(counts) == 0 {
		return ""
	}
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	text := "\n" + title + ":\n"
	for _, key := range keys[:min(len(keys), 12)] {
		text += fmt.Sprintf("%6d  %.150s\n", counts[key], key)
	}
	return text
}
