package main

import (
	"context"
	"errors"
	"flag"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

var streamWorkers = flag.Uint("workers", 0, "for grpc, the server's NumStreamWorkers")

func grpcHealth(n int) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.NumStreamWorkers(uint32(*streamWorkers)))
	healthpb.RegisterHealthServer(server, health.NewServer())
	served := make(chan error)
	go func() { served <- server.Serve(listener) }()

	conn, err := grpc.NewClient(listener.Addr().String(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	client := healthpb.NewHealthClient(conn)
	err = fromClients(n, func() error {
		reply, err := client.Check(context.Background(), &healthpb.HealthCheckRequest{})
		if err != nil {
			return err
		}
		return expect(reply.GetStatus(), healthpb.HealthCheckResponse_SERVING)
	})
	err = errors.Join(err, conn.Close())
	server.Stop()
	return errors.Join(err, <-served)
}
