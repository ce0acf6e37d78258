package dev.grainline.template;

import dev.grainline.diagnostic.Location;
import dev.grainline.model.Ref;
import dev.grainline.sql.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** SQL with its vars, loops, engine branches and macros expanded. Only its holes are left. */
public record Template(List<Part> parts, Location at) {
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
    return SqlText.withoutTerminator(sql.toString()).strip();
  }
}
