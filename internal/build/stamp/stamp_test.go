package stamp

import "testing"

func TestParseReadsAReleasedStamp(t *testing.T) {
	const binary = "\x7fELF presize stamp 1\nother constants\x00" +
		"presize stamp 1\nversion v0.1.0\npatch 0123456789abcdef\nstacks=0,minstack=8k\n\x00more"
	want := Stamp{"v0.1.0", "0123456789abcdef", "stacks=0,minstack=8k"}
	if got, ok := Parse([]byte(binary)); !ok || got != want {
		t.Errorf("got %+v, %v", got, ok)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(Stamp{"devel", "0123456789abcdef", ""}.String()))
	f.Add([]byte(heading + "version \x1b\npatch 0123456789abcdef\n\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, ok := Parse(data)
		if again, found := Parse([]byte(s.String())); again != s || found != ok {
			t.Errorf("%+v came back as %+v", s, again)
		}
	})
}
