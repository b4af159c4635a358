# A server with the browser client inside. It serves snake, or the game that is mounted
# and named; docs/cluster.md has the commands.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go run ./cmd/release -o /tickwire

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /tickwire /tickwire
USER 65532:65532
EXPOSE 4433/udp 4433/tcp
ENTRYPOINT ["/tickwire"]
CMD ["serve", "--listen", "0.0.0.0:4433"]
