package dev.grainline.trino;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import java.sql.SQLException;
import java.util.stream.Stream;

/** The error codes of Trino that decide what happens next. */
enum ErrorCode {
  GENERIC_USER_ERROR(0, Fault.DATA),
  ABANDONED_QUERY(2, Fault.SYSTEM),
  USER_CANCELED(3, Fault.SYSTEM),
  PERMISSION_DENIED(4, Fault.SYSTEM),
  INVALID_FUNCTION_ARGUMENT(7, Fault.DATA),
  DIVISION_BY_ZERO(8, Fault.DATA),
  INVALID_CAST_ARGUMENT(9, Fault.DATA),
  NOT_SUPPORTED(13, Fault.STATEMENT),
  CONSTRAINT_VIOLATION(16, Fault.DATA),
  TRANSACTION_CONFLICT(17, Fault.STATEMENT),
  NUMERIC_VALUE_OUT_OF_RANGE(19, Fault.DATA),
  SUBQUERY_MULTIPLE_ROWS(28, Fault.DATA),
  QUERY_TEXT_TOO_LARGE(35, Fault.TOO_LARGE),
  ADMINISTRATIVELY_KILLED(38, Fault.SYSTEM),
  QUERY_HAS_TOO_MANY_STAGES(40, Fault.TOO_LARGE),
  CATALOG_NOT_FOUND(44, Fault.SYSTEM),
  SCHEMA_NOT_FOUND(45, Fault.STATEMENT),
  TABLE_NOT_FOUND(46, Fault.STATEMENT),
  COLUMN_TYPE_UNKNOWN(60, Fault.STATEMENT),
  TOO_MANY_REQUESTS_FAILED(0x1_0001, Fault.SYSTEM),
  PAGE_TRANSPORT_TIMEOUT(0x1_0004, Fault.SYSTEM),
  NO_NODES_AVAILABLE(0x1_0005, Fault.SYSTEM),
  REMOTE_TASK_ERROR(0x1_0006, Fault.SYSTEM),
  COMPILER_ERROR(0x1_0007, Fault.TOO_LARGE),
  SERVER_STARTING_UP(0x1_000C, Fault.SYSTEM),
  REMOTE_HOST_GONE(0x1_0016, Fault.SYSTEM),
  EXCEEDED_GLOBAL_MEMORY_LIMIT(0x2_0001, Fault.TOO_LARGE),
  QUERY_QUEUE_FULL(0x2_0002, Fault.SYSTEM),
  CLUSTER_OUT_OF_MEMORY(0x2_0004, Fault.TOO_LARGE),
  EXCEEDED_LOCAL_MEMORY_LIMIT(0x2_0007, Fault.TOO_LARGE),
  ICEBERG_TOO_MANY_OPEN_PARTITIONS(0x0504_0002, Fault.TOO_LARGE),
  ICEBERG_COMMIT_ERROR(0x0504_000C, Fault.SYSTEM),
  /** Any other mistake in the statement. */
  OTHER_USER_ERROR(-1, Fault.STATEMENT),
  /** Any other failure, the connection's included. */
  OTHER(-1, Fault.SYSTEM);

  private static final int FIRST_INTERNAL_ERROR = 0x1_0000;

  private final int number;
  private final Fault fault;

  ErrorCode(int number, Fault fault) {
    this.number = number;
    this.fault = fault;
  }

  static ErrorCode of(SQLException failure) {
    if (!String.valueOf(failure.getMessage()).startsWith("Query failed")) {
      return OTHER;
    }
    return Stream.of(values())
        .filter(code -> code.number == failure.getErrorCode())
        .findFirst()
        .orElse(failure.getErrorCode() < FIRST_INTERNAL_ERROR ? OTHER_USER_ERROR : OTHER);
  }

  static ErrorCode of(EngineException failure) {
    return failure.getCause() instanceof SQLException cause ? of(cause) : OTHER;
  }

  Fault fault() {
    return fault;
  }

  /** Whether the metastore answered, and has no such name. */
  boolean isNotFound() {
    return this == TABLE_NOT_FOUND || this == SCHEMA_NOT_FOUND;
  }

  /** Whether the cluster turned the statement away for now, before any of it ran. */
  boolean isBusy() {
    return this == SERVER_STARTING_UP || this == NO_NODES_AVAILABLE || this == QUERY_QUEUE_FULL;
  }

  /** Whether a worker was lost, which leaves it unknown whether a write was committed. */
  boolean isLostWorker() {
    return this == TOO_MANY_REQUESTS_FAILED
        || this == PAGE_TRANSPORT_TIMEOUT
        || this == REMOTE_TASK_ERROR
        || this == REMOTE_HOST_GONE;
  }
}
