package compare

import "slices"

// Some errors are the same in every round, so no number of rounds averages them out.
// An allowance is how far such errors may move a ratio, and it widens the ratio's interval.
const (
	// Any change to a binary moves its code across cache lines, which alone changes
	// its speed by a percent or two.
	layoutAllowance = 0.024

	// The control has stock's code and stock's data, so only the method can set the two
	// apart, as by the order in which they start. The method is good to about a percent.
	// A control that is further off shows a fault that may be in every other ratio too.
	controlAllowance = 0.01

	// Two arms of one binary have no luck of layout. But they need more than the control
	// gets, or a fault that just passes there would count as a difference here.
	sameBinaryAllowance = 0.012

	// Where code lies hardly changes how much memory is resident. But the kernel counts
	// pages in batches, and maps a file's pages 64 KiB at a time. A few such steps are
	// 2% of a small Go process.
	memoryAllowance = 0.02
)

// A kinship is what the two arms of a ratio have in common.
type kinship int

const (
	otherBinary kinship = iota
	sameBinary          // with other settings or variables
	identical           // the control and stock
	sameArm             // stock and itself
)

func (k kinship) allowance(q Quantity) float64 {
	switch {
	case k == sameArm || q == Allocations: // a count is exact
		return 0
	case q == Memory || q == SteadyMemory:
		return memoryAllowance
	case k == identical:
		return controlAllowance
	case k == sameBinary:
		return sameBinaryAllowance
	default:
		return layoutAllowance
	}
}

// kinshipToStock counts an arm with arguments of its own as another binary, since
// they may have it run other code.
func kinshipToStock(arms []Arm, arm int) kinship {
	stock := arms[stockArm]
	switch {
	case arm == stockArm:
		return sameArm
	case arm == controlArm:
		return identical
	case arms[arm].Binary == stock.Binary && slices.Equal(arms[arm].Args, stock.Args):
		return sameBinary
	default:
		return otherBinary
	}
}
