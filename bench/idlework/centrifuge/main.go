// Centrifuge is a gateway on loopback with all of that library's defaults. It pings a client every
// 25 s, and drops one that has not answered in 10 s. Package control says how it is driven.
package main

import (
	"context"
	"log"
	"net"
	"net/http/httptest"

	"github.com/centrifugal/centrifuge"

	"github.com/presize-dev/presize/bench/idlework/control"
)

func main() {
	log.SetFlags(0)
	if err := serve(); err != nil {
		log.Fatalf("centrifuge: %v", err)
	}
}

func serve() error {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return err
	}
	node.OnConnecting(func(_ context.Context, event centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{Credentials: &centrifuge.Credentials{UserID: event.ClientID}}, nil
	})
	node.OnConnect(func(client *centrifuge.Client) {
		client.OnRPC(func(event centrifuge.RPCEvent, reply centrifuge.RPCCallback) {
			reply(centrifuge.RPCReply{Data: event.Data}, nil)
		})
	})
	if err := node.Run(); err != nil {
		return err
	}
	server := httptest.NewServer(centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{}))
	return control.Attend(server.Listener.Addr().(*net.TCPAddr).Port, control.HeapBytes)
}
