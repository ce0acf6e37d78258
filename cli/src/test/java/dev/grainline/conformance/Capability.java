package dev.grainline.conformance;

/** What an engine may or may not do. A test asks for these, never for an engine's name. */
public enum Capability {
  /** Runs in Grainline's process, on a file of the project. */
  EMBEDDED,

  /** Is reached over HTTP, and goes on with a statement whose connection is lost. */
  REMOTE,

  /** Keeps a table's earlier versions, which can be listed, restored and expired. */
  TABLE_VERSIONS,

  /** Lets GROUP BY name a column of its own query's result. */
  ALIASES_IN_GROUP_BY,

  /** Lets a comment hold another. */
  NESTED_COMMENTS,

  /** Has SQL for a map, and for a row of a type that was not created first. */
  ANONYMOUS_TYPES,

  /** Has a type for a time of day. */
  TIMES_OF_DAY,

  /** Several statements can be one transaction. */
  TRANSACTIONS,

  /** Answers in a few milliseconds, so that a test can afford thousands of statements. */
  QUICK_STATEMENTS
}
