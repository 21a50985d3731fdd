FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /image/minesweeper-server ./server && mkdir /image/data

FROM scratch
# The authorities are for PostgreSQL and OTLP over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image/minesweeper-server /
COPY --from=build --chown=65532:65532 /image/data /data
USER 65532:65532
ENV MINESWEEPER_SERVER_LISTEN=:50051
ENV MINESWEEPER_SERVER_STORE=/data
VOLUME /data
EXPOSE 50051
ENTRYPOINT ["/minesweeper-server"]
