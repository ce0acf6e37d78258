package dev.grainline.conformance;

/** What an engine may or may not do. A test asks for these, never for an engine's name. */
public enum Capability {
  /** Runs in Grainline's process, on a file of the project. */
  EMBEDDED,

  /** Is reached over a connection, which can be lost. */
  REMOTE,

  /** Keeps a table's earlier versions, which can be listed, restored and expired. */
  TABLE_VERSIONS,

  /** Answers in a few milliseconds, so that a test can afford thousands of statements. */
  QUICK_STATEMENTS
}
