package poolcheck

import "unsafe"

// A guess is one field whose array the Puts of one putter are taken to give up.
type guess struct {
	owner     *_type // the struct that is Put
	ownerName string // which can't be looked up during a report, if package reflect made the type
	offset    uintptr
	putter    string
}

// The detector remembers nothing of a write but its call stack, so each guess has a pc of its own.
// They lie above ghostPC and below 64 KiB, where the lowest code of any target starts.
const (
	firstGuessPC = 0x1000
	guessPCWidth = 0x10 // the detector steps a few bytes from the middle, either way
	mostGuesses  = 2048
)

// guesses grows under the ghost's lock. An entry never changes, so a report reads it with none.
// The last entry stays empty, and stands for all that don't fit.
var guesses [mostGuesses]guess

func hasGuess(x any) (found bool) {
	forEachOwned(x, func(_ unsafe.Pointer, _ uintptr, guessed *slice) { found = found || guessed != nil })
	return found
}

// guessFor returns all of a guess but its offset and putter.
func guessFor(x any) guess {
	owner := efaceOf(&x)._type
	if owner.Kind().String() == "ptr" {
		owner = owner.Elem()
	}
	return guess{owner: owner, ownerName: toRType(owner).string()}
}

// pc enters a guess in the table, unless it is there. The caller has the ghost's lock.
func (wanted guess) pc() uintptr {
	i := uintptr(0)
	for ; i < mostGuesses-1 && guesses[i] != wanted; i++ {
		if guesses[i].owner == nil {
			guesses[i] = wanted
			break
		}
	}
	return firstGuessPC + i*guessPCWidth + guessPCWidth/2
}

func isGuess(pc uintptr) bool {
	return firstGuessPC <= pc && pc < firstGuessPC+mostGuesses*guessPCWidth
}

// explainGuess runs on the system stack, and so doesn't allocate.
func explainGuess(pc uintptr) {
	print("presize: this report is a guess: poolcheck can't tell whether the pooled struct owns this array.\n")
	entry := &guesses[(pc-firstGuessPC)/guessPCWidth]
	if entry.owner == nil {
		print("If it only borrows the array, set that field to nil before the Put, or use poolexempt.\n")
		return
	}
	print("If it only borrows the array, clear the field before the Put, ")
	print("where v is the ", entry.ownerName, ", in the package that declares the field:\n")
	print("\tv")
	printSelectors(entry.owner, entry.offset)
	print(" = nil\n")
	print("Or leave this Put unchecked, by adding to -set:\n")
	print("\tpoolexempt=", entry.putter, "\n")
}

// printSelectors prints the chain of fields that leads to an offset in a struct, such as ".in.rest".
func printSelectors(t *_type, offset uintptr) {
	fields := t.StructType()
	if fields == nil {
		return
	}
	for _, field := range fields.Fields {
		if field.Offset <= offset && offset < field.Offset+field.Typ.Size_ {
			print(".", field.Name.Name())
			printSelectors(field.Typ, offset-field.Offset)
		}
	}
}
