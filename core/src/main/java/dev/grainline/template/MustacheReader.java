package dev.grainline.template;

import com.github.mustachejava.Mustache;
import com.github.mustachejava.MustacheException;
import com.github.mustachejava.MustacheFactory;
import com.github.mustachejava.MustacheParser;
import com.github.mustachejava.MustacheVisitor;
import com.github.mustachejava.ObjectHandler;
import com.github.mustachejava.TemplateContext;
import java.io.Reader;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/**
 * Runs Mustache.java's parser, and only that: no reflection, no HTML escaping, and no partials from
 * files or URLs. Its handling of white space would join SQL words, so text is taken by position.
 */
final class MustacheReader implements MustacheFactory, MustacheVisitor {
  /** Told of each tag in order: first where it stands, then what it is. */
  interface Listener {
    void tag(String content, int from, int to);

    void variable(String name, boolean isRaw);

    void partial();

    void enterSection();

    void leaveSection(String name, boolean isInverted);
  }

  private final Listener listener;
  private final Cursor cursor;
  private boolean hasStarted;

  private MustacheReader(String text, Listener listener) {
    this.listener = listener;
    this.cursor = new Cursor(text);
  }

  /** Reads the tags, and tells whether they are well formed. */
  static boolean parse(String text, Listener listener) {
    MustacheReader adapter = new MustacheReader(text, listener);
    try {
      new MustacheParser(adapter) {}.compile(adapter.cursor, "template");
      return true;
    } catch (MustacheException malformed) {
      return false;
    }
  }

  @Override
  public String translate(String content) {
    int to = cursor.position;
    int from = cursor.text.lastIndexOf("{{", to - content.length() - (cursor.isExhausted ? 2 : 4));
    listener.tag(content, from, content.startsWith("{") && !cursor.isExhausted ? to + 1 : to);
    if (cursor.isExhausted) {
      throw unsupported();
    }
    return content;
  }

  @Override
  public MustacheVisitor createMustacheVisitor() {
    if (hasStarted) {
      listener.enterSection();
    }
    hasStarted = true;
    return this;
  }

  @Override
  public void iterable(TemplateContext context, String name, Mustache body) {
    listener.leaveSection(name, false);
  }

  @Override
  public void notIterable(TemplateContext context, String name, Mustache body) {
    listener.leaveSection(name, true);
  }

  @Override
  public void partial(TemplateContext context, String name, String indent) {
    listener.partial();
  }

  @Override
  public void dynamicPartial(TemplateContext context, String name, String indent) {
    listener.partial();
  }

  @Override
  public void value(TemplateContext context, String name, boolean isEscaped) {
    listener.variable(name, !isEscaped);
  }

  @Override
  public @Nullable Mustache mustache(TemplateContext context) {
    return null;
  }

  @Override
  public void write(TemplateContext context, String text) {}

  @Override
  public void comment(TemplateContext context, String text) {}

  @Override
  public void eof(TemplateContext context) {}

  @Override
  public void pragma(TemplateContext context, String pragma, String arguments) {
    throw unsupported();
  }

  @Override
  public void extend(TemplateContext context, String name, Mustache body) {
    throw unsupported();
  }

  @Override
  public void name(TemplateContext context, String name, Mustache body) {
    throw unsupported();
  }

  @Override
  public void checkName(TemplateContext context, String name, Mustache body) {
    throw unsupported();
  }

  @Override
  public Reader getReader(String name) {
    throw unsupported();
  }

  @Override
  public void encode(String value, Writer writer) {
    throw unsupported();
  }

  @Override
  public ObjectHandler getObjectHandler() {
    throw unsupported();
  }

  @Override
  public Mustache compile(String name) {
    throw unsupported();
  }

  @Override
  public Mustache compile(Reader reader, String name) {
    throw unsupported();
  }

  private static MustacheException unsupported() {
    return new MustacheException("not part of SQL templates");
  }

  /** The parser tells lines only; how far it has read tells the exact place. */
  private static final class Cursor extends Reader {
    private final String text;
    private int position;
    private int mark;
    private boolean isExhausted;

    Cursor(String text) {
      this.text = text;
    }

    @Override
    public int read() {
      isExhausted = position == text.length();
      return isExhausted ? -1 : text.charAt(position++);
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
      int next = read();
      if (next < 0) {
        return -1;
      }
      buffer[offset] = (char) next;
      return 1;
    }

    @Override
    public boolean markSupported() {
      return true;
    }

    @Override
    public void mark(int limit) {
      mark = position;
    }

    @Override
    public void reset() {
      position = mark;
    }

    @Override
    public void close() {}
  }
}
