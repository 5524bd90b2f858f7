package main

// A knownDifference is a test whose source has been read. Either it pins a count or a capacity,
// or it depends on timing or chance and so can fail in stock Go too. Nothing else belongs here.
type knownDifference struct {
	folder, test string
	from         arm // the mildest in which it may fail
	reason       string
}

// allows excuses only a plain failure, never a test that a crash or a timeout cut short.
func (k *knownDifference) allows(a arm, o outcome) bool {
	return o == passed || o == failed && a >= k.from
}

// isByChance reports whether the test may fail in stock Go too.
func (k *knownDifference) isByChance() bool { return k.from == stock }

// knownDifference returns nil for a test that has none.
func (p testPackage) knownDifference(test string) *knownDifference {
	for _, k := range p.suite.known {
		if k.folder == p.folder && k.test == test {
			return &k
		}
	}
	return nil
}

var knownInYamux = []knownDifference{
	{".", "TestHalfCloseSessionShutdown", stock, "The server's window update races with the client's Close."},
	{".", "TestLargeWindow", stock, "It allows 10 ms for a write of 512 KiB."},
	{".", "TestManyStreams_PingPong", stock, "Its session ends if one keep-alive under load takes over 250 ms."},
}

var knownInLRU = []knownDifference{
	{"expirable", "ExampleLRU", stock, "It sleeps 100 ms, in which a reaper may need 100 ticks."},
	{"expirable", "TestLoadingExpired", stock, "It sleeps 100 ms, in which a reaper may need 100 ticks."},
}

var knownInDNS = []knownDifference{
	{".", "TestTimeout", stock, "It fails when one of its subtests does."},
	{".", "TestTimeout/Exchange", stock, "It allows a timeout to come 10 ms late."},
	{".", "TestTimeout/ExchangeContext", stock, "It allows a timeout to come 10 ms late."},
}

var knownInRistretto = []knownDifference{
	{".", "TestStressSetGet", stock, "It sleeps 10 ms for a goroutine to store its entries."},
}

var knownInGoJSON = []knownDifference{
	{".", "TestDecodeSliceRoomAfterLongerSlice", harshest, "It bounds a capacity that reflect's Grow chose."},
}

var knownInCmp = []knownDifference{
	{"cmp", "TestDiff", harshest, "It fails when one of its subtests does."},
	{
		"cmp", "TestDiff/Reporter/LargeMapKey", harshest,
		"It expects two large objects in the order of their addresses, which a collection between them can reverse.",
	},
}
