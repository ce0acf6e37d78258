package dev.grainline.template;

import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Location;

/** A mistake after which the rest of a template cannot be read or expanded. */
final class TemplateException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Diagnostic diagnostic;

  TemplateException(Location at, String message, String fix) {
    super(message, null, false, false);
    diagnostic = Diagnostic.error(at, message, fix);
  }

  Diagnostic diagnostic() {
    return diagnostic;
  }
}
