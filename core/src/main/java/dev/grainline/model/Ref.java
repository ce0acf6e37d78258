package dev.grainline.model;

import java.util.Optional;

/** Names a model ({@code ref.NAME}) or a source ({@code source.NAME}). */
public record Ref(boolean isSource, String name) implements Comparable<Ref> {
  /** What a model or source may be called. */
  public static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]*";

  public static Ref model(String name) {
    return new Ref(false, name);
  }

  public static Ref source(String name) {
    return new Ref(true, name);
  }

  public static Optional<Ref> parse(String text) {
    if (text.startsWith("ref.")) {
      return Optional.of(model(text.substring("ref.".length())));
    }
    return text.startsWith("source.")
        ? Optional.of(source(text.substring("source.".length())))
        : Optional.empty();
  }

  @Override
  public int compareTo(Ref other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return (isSource ? "source." : "ref.") + name;
  }
}
