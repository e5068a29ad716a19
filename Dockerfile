ARG GO_IMAGE=golang:1.26-alpine

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY internal internal
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X pushbox/internal/app.version=${VERSION}" \
        -o /out/bin/ ./cmd/submit ./cmd/worker \
    && mkdir /out/data

FROM scratch
# For an outside server whose certificate a public authority has signed.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin /usr/local/bin
# A new volume takes its owner from this directory.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
ENV PUSHBOX_DATA=/data
CMD ["worker"]
