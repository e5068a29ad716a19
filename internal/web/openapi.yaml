openapi: 3.0.3
info:
  title: pushbox
  version: "1"
  description: |
    Solves box-pushing (Sokoban) puzzles optimally. Served by `worker --http`.

    A body is a file in any format that `submit` reads, plain or compressed with gzip or zstd,
    whatever its content type; a multipart/form-data body is read as its files. An unknown or
    repeated query parameter is refused.
security:
  - token: []
  - {}

paths:
  /v1/solve:
    post:
      operationId: solve
      summary: Solve puzzles, and stream their records. Hanging up cancels the job.
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/grid_field"
        - $ref: "#/components/parameters/id_field"
        - $ref: "#/components/parameters/symbols"
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/time_limit"
        - $ref: "#/components/parameters/solution"
        - $ref: "#/components/parameters/notation"
        - $ref: "#/components/parameters/grid"
      requestBody: {$ref: "#/components/requestBodies/Puzzles"}
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Error"}

  /v1/query:
    post:
      operationId: query
      summary: Answer from the cache alone. A puzzle that is not cached is a miss.
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/grid_field"
        - $ref: "#/components/parameters/id_field"
        - $ref: "#/components/parameters/symbols"
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/solution"
        - $ref: "#/components/parameters/notation"
        - $ref: "#/components/parameters/grid"
      requestBody: {$ref: "#/components/requestBodies/Puzzles"}
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Error"}

  /v1/answers/{key}:
    get:
      operationId: getAnswer
      summary: Look up a key. If it is not cached, the status is 404.
      parameters:
        - {name: key, in: path, required: true, schema: {$ref: "#/components/schemas/Key"}}
      responses:
        "200":
          description: The cached answer. It has no solution, since a key does not give the grid.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Record"}
        default: {$ref: "#/components/responses/Error"}

  /v1/jobs:
    post:
      operationId: createJob
      summary: Queue puzzles durably, as a detached job.
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/grid_field"
        - $ref: "#/components/parameters/id_field"
        - $ref: "#/components/parameters/symbols"
        - $ref: "#/components/parameters/metric"
        - $ref: "#/components/parameters/time_limit"
        - $ref: "#/components/parameters/solution"
        - $ref: "#/components/parameters/grid"
      requestBody: {$ref: "#/components/requestBodies/Puzzles"}
      responses:
        "201":
          description: Every puzzle is queued.
          headers:
            Location: {description: The job's path., required: true, schema: {type: string}}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: listJobs
      summary: List the pool's jobs.
      responses:
        "200":
          description: Every job, oldest first.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Job"}}
        default: {$ref: "#/components/responses/Error"}

  /v1/jobs/{id}:
    get:
      operationId: getJob
      summary: Show a job.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /v1/jobs/{id}/results:
    get:
      operationId: getResults
      summary: Stream a detached job's records, waiting for those still to come.
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/notation"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Error"}

  /v1/jobs/{id}/cancel:
    post:
      operationId: cancelJob
      summary: Stop a job, and keep the answers found so far. A job that is done stays done.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /v1/status:
    get:
      operationId: getStatus
      summary: Show the pool's workers, cache, queue, jobs and recent throughput.
      responses:
        "200":
          description: The pool as it was at most a few seconds ago.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
        default: {$ref: "#/components/responses/Error"}

  /healthz:
    get:
      operationId: getHealth
      summary: Check that this worker is connected to its NATS server.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      operationId: getMetrics
      summary: Read this worker's Prometheus metrics.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "The worker's --http-token, if it has one."}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    format:
      name: format
      in: query
      description: The grids' alphabet. By default it is recognised by content.
      schema: {type: string, enum: [hdu, poj, sok, slc, ragen, reasoning-gym, gym, pcgrl]}
    grid_field:
      name: grid_field
      in: query
      description: The dotted path of the grid in a JSON or CSV record.
      schema: {type: string, default: grid}
    id_field:
      name: id_field
      in: query
      description: The dotted path of a record's name. By default it is id, or else name.
      schema: {type: string}
    symbols:
      name: symbols
      in: query
      description: Another alphabet, as wall, floor, goal, box on goal, box, player, player on goal.
      schema: {type: string}
    metric:
      name: metric
      in: query
      description: What to minimise. The default is pushes.
      schema: {$ref: "#/components/schemas/Metric"}
    time_limit:
      name: time_limit
      in: query
      description: How long to search for each puzzle, such as 500ms or 10m.
      schema: {type: string, default: 30s}
    solution:
      name: solution
      in: query
      description: Add the moves, and both of their counts.
      schema: {type: boolean, default: false}
    notation:
      name: notation
      in: query
      description: How moves are written.
      schema: {type: string, enum: [lurd, udlr, words, nsew, gym], default: lurd}
    grid:
      name: grid
      in: query
      description: Add each puzzle's rows.
      schema: {type: boolean, default: false}

  requestBodies:
    Puzzles:
      required: true
      content:
        "*/*":
          schema: {type: string, format: binary}

  responses:
    Lines:
      description: |
        JSON Lines: a Record for each puzzle in input order, then any Warnings. If something fails
        after the reply has begun, the last line is an Error, and the connection is closed without
        the closing chunk.
      content:
        application/x-ndjson:
          schema:
            oneOf:
              - $ref: "#/components/schemas/Record"
              - $ref: "#/components/schemas/Warning"
              - $ref: "#/components/schemas/Error"
    Job:
      description: The job as it now stands.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Job"}
    Text:
      description: Plain text.
      content:
        text/plain:
          schema: {type: string}
    Error:
      description: |
        400, a bad parameter or unreadable input; 401, a missing or wrong token; 403, another site,
        another host name, or a worker that needs a token; 404, no such job or answer; 408, a slow
        body; 409, a job that was cancelled or whose results cannot be read; 413, a large body;
        429, too many requests; 500, any other failure; 503, no server, no keeper, or a worker
        that is stopping.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}

  schemas:
    Key: {type: string, pattern: "^[0-9a-fA-F]{32}$"}
    Metric: {type: string, enum: [pushes, moves, pushes-moves]}
    Record:
      type: object
      additionalProperties: false
      required: [index, source, line, name, metric, status, cached]
      properties:
        index: {type: integer, minimum: 1}
        source: {type: string, description: '"-" for a body; a path if submit queued the job.'}
        line: {type: integer}
        name: {type: string}
        metric: {$ref: "#/components/schemas/Metric"}
        status: {type: string, enum: [solved, unsolvable, unknown, invalid, miss]}
        pushes: {type: integer}
        moves: {type: integer}
        solution: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        cached: {type: boolean}
        error: {type: string, description: Why the puzzle is unknown or invalid.}
        grid: {type: array, items: {type: string}, description: "Rows of equal length, in sok letters."}
    Warning:
      type: object
      additionalProperties: false
      required: [warning]
      properties:
        warning: {type: string, description: "Something odd in the input that cost no puzzle."}
    Error:
      type: object
      additionalProperties: false
      required: [error]
      properties:
        error: {type: string, description: The cause.}
    Job:
      type: object
      additionalProperties: false
      required: [id, state, detached, metric, solution, puzzles, chunks, chunks_done, created]
      properties:
        id: {type: string}
        state: {type: string, enum: [open, running, done, cancelled, abandoned]}
        detached: {type: boolean}
        metric: {$ref: "#/components/schemas/Metric"}
        solution: {type: boolean}
        puzzles: {type: integer}
        chunks: {type: integer}
        chunks_done: {type: integer}
        created: {type: string, format: date-time}
        warnings: {type: array, items: {type: string}, description: Only in the reply that creates the job.}
    Status:
      type: object
      additionalProperties: false
      required: [pool, workers, keeper, queue, history, jobs]
      properties:
        pool: {type: string}
        workers: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        keeper:
          type: object
          nullable: true
          additionalProperties: false
          properties:
            name: {type: string}
            path: {type: string}
            answers: {type: integer}
            bytes: {type: integer}
            lookups: {type: integer}
            hits: {type: integer}
            hit_rate: {type: number, minimum: 0, maximum: 1}
        queue:
          type: object
          additionalProperties: false
          properties:
            chunks: {type: integer}
            answer_bytes: {type: integer}
        history:
          type: array
          description: The last five minutes of throughput, oldest first.
          items:
            type: object
            additionalProperties: false
            properties:
              time: {type: string, format: date-time}
              puzzles: {type: number, description: Puzzles a second.}
              cached: {type: number, description: Those of them that came from the cache.}
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
    Worker:
      type: object
      additionalProperties: false
      properties:
        name: {type: string}
        only_job: {type: string, description: Set if it solves no other job.}
        threads: {type: integer}
        busy: {type: integer}
        puzzles: {type: integer}
        cached: {type: integer}
        chunks: {type: integer}
        redelivered: {type: integer}
        rate: {type: number, description: Puzzles a second.}
