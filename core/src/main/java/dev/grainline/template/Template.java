package dev.grainline.template;

import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.text.CanonicalSql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * SQL with its vars, loops, engine branches and macros expanded. Only its holes are left.
 *
 * @param engine the engine that it is expanded for; empty if that is not known
 */
public record Template(List<Part> parts, Location at, String engine) {
  public Template(List<Part> parts, Location at) {
    this(parts, at, "");
  }

  /** A stretch of the text. */
  public sealed interface Part {
    /** Where it was written; inside a macro, that is the macro's file. */
    Location at();
  }

  /** SQL text. */
  public record Code(String text, Location at) implements Part {}

  /** Something that depends on where and for which partition the SQL runs. */
  public record Hole(Kind kind, String name, Location at) implements Part {
    /** The model or source that it reads, if it names one. */
    public Optional<Ref> ref() {
      return switch (kind) {
        case REF, AS_OF -> Optional.of(Ref.model(name));
        case SOURCE -> Optional.of(Ref.source(name));
        case PREVIOUS, DS, NEXT_DS, THIS, COLUMN -> Optional.empty();
      };
    }

    /** The tag, as users write it. */
    @Override
    public String toString() {
      return "{{"
          + kind.name().toLowerCase(Locale.ROOT)
          + (name.isEmpty() ? "" : "." + name)
          + "}}";
    }
  }

  /** The kinds of hole. The first three have a name. */
  public enum Kind {
    REF,
    SOURCE,
    AS_OF,
    PREVIOUS,
    DS,
    NEXT_DS,
    THIS,
    COLUMN
  }

  public List<Hole> holes() {
    return parts.stream().filter(Hole.class::isInstance).map(Hole.class::cast).toList();
  }

  public boolean uses(Kind kind) {
    return holes().stream().anyMatch(hole -> hole.kind() == kind);
  }

  /** The SQL, with each hole filled and no semicolon at its end. */
  public String render(Function<Hole, String> fill) {
    StringBuilder sql = new StringBuilder();
    for (Part part : parts) {
      sql.append(part instanceof Hole hole ? fill.apply(hole) : ((Code) part).text());
    }
    String text = sql.toString();
    return (engine.isEmpty()
            ? SqlText.withoutTerminator(text)
            : SqlText.withoutTerminator(text, grammar()))
        .strip();
  }

  /** How its engine reads it. */
  @Internal
  public Grammar grammar() {
    return grammarOf(engine);
  }

  /** Its meaning as text, whatever its comments, its layout and the case of its keywords. */
  @Internal
  public String canonical(Function<Hole, String> fill) {
    return CanonicalSql.of(render(fill), grammar());
  }

  Template on(String other) {
    return new Template(parts, at, other);
  }

  static Grammar grammarOf(String engine) {
    return Grammar.of(engine).orElse(Grammar.WIDEST);
  }
}
