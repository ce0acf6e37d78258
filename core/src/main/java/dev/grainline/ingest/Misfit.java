package dev.grainline.ingest;

/** A value, or a row, that cannot be read without loss or guessing. */
final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;
  private final String fix;

  /**
   * Describes a misfit.
   *
   * @param reason completes a sentence about the value or row, such as "is not a whole number"
   */
  Misfit(String reason, String fix) {
    super(reason, null, false, false);
    this.reason = reason;
    this.fix = fix;
  }

  String reason() {
    return reason;
  }

  String fix() {
    return fix;
  }
}
