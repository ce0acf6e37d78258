package dev.grainline.sql.internal.bind;

/** A column of an input, or with the name {@code *}, any of its columns. */
public record InputColumn(String relation, String name) {
  static final String ANY = "*";

  public static InputColumn any(String relation) {
    return new InputColumn(relation, ANY);
  }

  public boolean isAny() {
    return name.equals(ANY);
  }

  @Override
  public String toString() {
    return relation + "." + name;
  }
}
