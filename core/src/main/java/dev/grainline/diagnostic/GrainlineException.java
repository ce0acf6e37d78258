package dev.grainline.diagnostic;

import org.jspecify.annotations.Nullable;

/** A failure whose message is complete for the user: it is printed with no stack trace. */
public class GrainlineException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Outcome outcome;

  public GrainlineException(Outcome outcome, String message) {
    this(outcome, message, null);
  }

  public GrainlineException(Outcome outcome, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.outcome = outcome;
  }

  public static GrainlineException invalid(String message) {
    return new GrainlineException(Outcome.INVALID, message);
  }

  public static GrainlineException failed(String message) {
    return new GrainlineException(Outcome.FAILED, message);
  }

  public static GrainlineException failed(Location at, String message, String fix) {
    return failed(Diagnostic.error(at, message, fix).render());
  }

  public Outcome outcome() {
    return outcome;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
