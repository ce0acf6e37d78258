package dev.grainline.sql.internal.parse;

/**
 * A piece of SQL that is neither space nor a comment.
 *
 * @param text as written; but a quoted name has no quotes, and a tag no braces
 * @param key a word in lower case, or a symbol; empty for any other kind
 */
public record Token(Kind kind, String text, String key, int from, int to) {
  /** What a token is. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL,
    /** What stands for a template's hole: {@code {{ref.daily}}} or {@code {{ds}}}. */
    TAG,
    /** A string, name or comment that never ends. */
    UNCLOSED,
    END
  }

  public Range range() {
    return new Range(from, to);
  }

  public boolean is(String wordOrSymbol) {
    return key.equals(wordOrSymbol);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
