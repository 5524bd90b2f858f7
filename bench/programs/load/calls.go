package load

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	testpb "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/grpc/metadata"
)

// Calls makes so many unary calls to the gRPC service. The clients share four connections.
func Calls(port, calls int) error {
	var stubs [4]testpb.TestServiceClient
	plaintext := grpc.WithTransportCredentials(insecure.NewCredentials())
	for i := range stubs {
		conn, err := grpc.NewClient(address(port), plaintext, grpc.WithNoProxy())
		if err != nil {
			return err
		}
		defer conn.Close()
		stubs[i] = testpb.NewTestServiceClient(conn)
	}
	return share(clients, calls, func(client, number int) error {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		user, body := fmt.Sprint("user-", client), fmt.Appendf(nil, "%0*d", payloadSize, number)
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+user)
		request := &testpb.SimpleRequest{Payload: &testpb.Payload{Body: body}}
		answer, err := stubs[client%len(stubs)].UnaryCall(ctx, request)
		if err != nil {
			return fmt.Errorf("call %d: %w", number, err)
		}
		slices.Reverse(body)
		if answer.GetUsername() != user || !bytes.Equal(answer.GetPayload().GetBody(), body) {
			return fmt.Errorf("call %d: wrong answer %v", number, answer)
		}
		return nil
	})
}
