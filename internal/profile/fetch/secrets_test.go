package fetch

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestNoMessageHasASecretOfAURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		http.Error(w, "no "+r.URL.String()+" for "+user+":"+password, http.StatusNotFound)
	}))
	defer server.Close()
	for _, input := range []string{
		"http://me:s3cret@HOST/wrong?token=s3cret", "me:s3cret@HOST/wrong", "http://s3cret@HOST/wrong",
		"HOST/wrong?s3cret", "HOST/wrong?a=1&token=s3cret%2F%2B&seconds=1", "http://HOST/wrong#s3cret",
		"http://me:s3cret/x@HOST/wrong", "http://me:s3cret#x@HOST/wrong", "http://me:s3cret%zz@HOST/wrong",
		"http://HOST/s3cret@x", "http://HOST?s3cret@x", "HOST/wrong?mail=me@s3cret", "ftp://me:s3cret@HOST/",
	} {
		input = strings.ReplaceAll(input, "HOST", server.Listener.Addr().String())
		var progress strings.Builder
		_, _, err := Load(input, nil, &progress)
		if err == nil {
			t.Fatalf("%s gave no error", input)
		}
		if said := Name(input) + ": " + err.Error() + progress.String(); strings.Contains(said, "s3cret") {
			t.Errorf("%s gave %s", input, said)
		}
	}
}

func TestANameKeepsWhatTellsInputsApart(t *testing.T) {
	for input, want := range map[string]string{
		"cpu@2.pprof":      "cpu@2.pprof",
		"me:pw@app:6060/a": "app:6060/a",
		"https://app/debug/pprof?token=t&seconds=5": "https://app/debug/pprof?seconds=5&token=xxxxx",
	} {
		if got := Name(input); got != want {
			t.Errorf("%s is called %s, want %s", input, got, want)
		}
	}
}

func TestACertificateIsCheckedUnlessTheSchemeSaysNot(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "a profile")
	}))
	defer server.Close()
	for scheme, wantRead := range map[string]bool{"https": false, "https+insecure": true} {
		data, _, err := Load(scheme+"://"+server.Listener.Addr().String()+"/any/path",
			func([]byte) error { return nil }, io.Discard)
		if isRead := string(data) == "a profile"; isRead != wantRead {
			t.Errorf("%s gave %q, %v", scheme, data, err)
		}
	}
}
