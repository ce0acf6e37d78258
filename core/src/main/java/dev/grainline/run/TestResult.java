package dev.grainline.run;

/**
 * How one test ended.
 *
 * @param subject the model or source
 * @param message what it found, or why it was skipped; it may show rows
 */
public record TestResult(
    String subject, String test, Status status, String message, double seconds) {
  /** How a test can end. */
  public enum Status {
    PASSED,
    WARNED,
    FAILED,
    SKIPPED
  }
}
