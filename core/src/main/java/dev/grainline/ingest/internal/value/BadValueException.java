package dev.grainline.ingest.internal.value;

/** A value, or a row, that cannot be read without loss or guessing. */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;
  private final String fix;

  /**
   * Describes a misfit.
   *
   * @param reason completes a sentence about the value or row, such as "is not a whole number"
   */
  public BadValueException(String reason, String fix) {
    super(reason, null, false, false);
    this.reason = reason;
    this.fix = fix;
  }

  public String reason() {
    return reason;
  }

  public String fix() {
    return fix;
  }
}
