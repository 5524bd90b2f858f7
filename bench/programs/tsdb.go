package main

// tsdbMain keeps 300,000 series in the head of Prometheus's database, as a server does for its last two hours.
// It scrapes them all in turn, and queries between the scrapes as dashboards and rules would.
const tsdbMain = `package main

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/prometheus/prometheus/model/labels"
	"github.com/prometheus/prometheus/storage"
	"github.com/prometheus/prometheus/tsdb"
	"github.com/prometheus/prometheus/tsdb/chunkenc"
)

const targets, metrics, scrapes, interval = 1000, 300, 18, 15000

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	options := tsdb.DefaultHeadOptions()
	options.ChunkDirRoot = must(os.MkdirTemp(".", "tsdb"))
	defer os.RemoveAll(options.ChunkDirRoot)
	head := must(tsdb.NewHead(nil, nil, nil, nil, options, nil))
	must(0, head.Init(0))
	refs := make([]storage.SeriesRef, targets*metrics)
	for round := range int64(scrapes) {
		for target := range targets {
			scrape(head, target, refs[target*metrics:][:metrics], round)
		}
		var sum float64
		for metric := range metrics {
			sum += query(head, metric, round)
		}
		fmt.Println(head.NumSeries(), sum)
	}
	must(0, head.Close())
}

func scrape(head *tsdb.Head, target int, refs []storage.SeriesRef, round int64) {
	appender := head.Appender(ctx)
	for metric, ref := range refs {
		var set labels.Labels
		if ref == 0 {
			set = labels.FromStrings("__name__", name(metric), "job", "api", "namespace", "production",
				"instance", "10.0.0.1:"+strconv.Itoa(target), "pod", "api-7d9f8b6c5d-"+strconv.Itoa(target))
		}
		refs[metric] = must(appender.Append(ref, set, round*interval, float64(int(round)*metric+target)))
	}
	must(0, appender.Commit())
}

func name(metric int) string { return "http_server_requests_" + strconv.Itoa(metric) + "_total" }

func query(head *tsdb.Head, metric int, round int64) (sum float64) {
	querier := must(tsdb.NewBlockQuerier(tsdb.NewRangeHead(head, 0, round*interval), 0, round*interval))
	defer querier.Close()
	series := querier.Select(ctx, false, nil, labels.MustNewMatcher(labels.MatchEqual, "__name__", name(metric)))
	for series.Next() {
		for samples := series.At().Iterator(nil); samples.Next() != chunkenc.ValNone; {
			_, value := samples.At()
			sum += value
		}
	}
	return must(sum, series.Err())
}
`
