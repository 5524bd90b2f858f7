// Rpc is a grpc-go service with the interceptors that such services usually have: metrics,
// logging, authentication and recovery from panics.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"os"
	"slices"

	grpcprometheus "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	testpb "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/grpc/status"
)

func main() {
	port := flag.Int("port", 8080, "the port on 127.0.0.1")
	flag.Parse()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(newServer(slog.New(slog.NewJSONHandler(os.Stdout, nil))).Serve(listener))
}

func newServer(logger *slog.Logger) *grpc.Server {
	logCall := func(ctx context.Context, level logging.Level, message string, fields ...any) {
		logger.Log(ctx, slog.Level(level), message, fields...)
	}
	metrics := grpcprometheus.NewServerMetrics(grpcprometheus.WithServerHandlingTimeHistogram())
	server := grpc.NewServer(grpc.ChainUnaryInterceptor(
		metrics.UnaryServerInterceptor(),
		logging.UnaryServerInterceptor(logging.LoggerFunc(logCall), logging.WithLogOnEvents(logging.FinishCall)),
		auth.UnaryServerInterceptor(authenticate),
		recovery.UnaryServerInterceptor(),
	))
	testpb.RegisterTestServiceServer(server, mirror{})
	return server
}

type userKey struct{}

// authenticate takes any bearer token for a user's name.
func authenticate(ctx context.Context) (context.Context, error) {
	user, err := auth.AuthFromMD(ctx, "bearer")
	if err != nil {
		return nil, err
	}
	return context.WithValue(ctx, userKey{}, user), nil
}

// A mirror answers with the caller's name, and the request's payload reversed.
type mirror struct {
	testpb.UnimplementedTestServiceServer
}

func (mirror) UnaryCall(ctx context.Context, request *testpb.SimpleRequest) (*testpb.SimpleResponse, error) {
	user, ok := ctx.Value(userKey{}).(string)
	if !ok {
		return nil, status.Error(codes.Unauthenticated, "no user")
	}
	body := slices.Clone(request.GetPayload().GetBody())
	slices.Reverse(body)
	return &testpb.SimpleResponse{Username: user, Payload: &testpb.Payload{Body: body}}, nil
}
