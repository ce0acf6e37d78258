package dev.grainline.materialization.internal.input;

import dev.grainline.materialization.Context;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trees;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Renders SQL so that a tag's relation with no alias is known by its name, though it may be a
 * subquery or a table of another name. The alias is written only where columns are qualified by
 * that name, and the name can mean nothing else. Where the engine wants one anyway, it is made up.
 */
public final class RelationNames {
  /** A relation in a FROM. It has a hole if it is a tag's, with no alias. */
  private record Relation(From from, List<String> names, Optional<Template.Hole> hole) {}

  /** What a test with a filter calls its rows. */
  private static final String TESTED = "tested";

  private final Context context;
  private final Optional<String> self;
  private final Function<Template.Hole, String> fill;
  private final Map<Integer, Template.Hole> holes = new HashMap<>();
  private final Map<Integer, String> aliases = new HashMap<>();

  private RelationNames(
      Context context, Optional<String> self, Function<Template.Hole, String> fill) {
    this.context = context;
    this.self = self;
    this.fill = fill;
  }

  /**
   * As {@link Template#render}.
   *
   * @param self the model that {@code this} and {@code previous} stand for, by which they are known
   *     too
   */
  public static String render(
      Template sql, Context context, Optional<String> self, Function<Template.Hole, String> fill) {
    return render(sql, context, self, List.of(), fill);
  }

  /** The same, for an expression around which these names are those of other relations. */
  public static String render(
      Template sql,
      Context context,
      Optional<String> self,
      List<String> outer,
      Function<Template.Hole, String> fill) {
    return new RelationNames(context, self, fill).named(sql, outer).render(fill);
  }

  private Template named(Template sql, List<String> outer) {
    StringBuilder tagged = new StringBuilder();
    List<Integer> ends = new ArrayList<>();
    for (Template.Part part : sql.parts()) {
      if (part instanceof Template.Hole hole) {
        holes.put(tagged.length(), hole);
      }
      ends.add(tagged.append(part instanceof Template.Code code ? code.text() : part).length());
    }
    String text = tagged.toString();
    if (holes.values().stream()
        .flatMap(hole -> names(hole).stream())
        .distinct()
        .noneMatch(name -> context.dialect().needsAliases() || mayQualify(name, text))) {
      return sql;
    }
    List<String> taken = outer.stream().map(RelationNames::lower).toList();
    List<Relation> around =
        List.of(new Relation(new From.Invalid(Range.NONE), taken, Optional.empty()));
    tree(text, sql.grammar()).ifPresent(tree -> visit(tree, around));
    List<Template.Part> parts = new ArrayList<>();
    for (int i = 0; i < ends.size(); i++) {
      parts.add(sql.parts().get(i));
      String alias = aliases.remove(ends.get(i));
      if (alias != null) {
        parts.add(new Template.Code(" AS " + Sql.quote(alias) + " ", sql.at()));
      }
    }
    return new Template(parts, sql.at(), sql.engine());
  }

  /** Whether the name stands before a dot, other than at the start of a tag. */
  private static boolean mayQualify(String name, String text) {
    for (int dot = text.indexOf('.'); dot >= 0; dot = text.indexOf('.', dot + 1)) {
      int end = dot;
      while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
        end--;
      }
      boolean isQuoted = text.startsWith("\"", end - 1) || text.startsWith("`", end - 1);
      int start = end - (isQuoted ? 1 : 0) - name.length();
      if (text.regionMatches(true, start, name, 0, name.length())
          && !text.startsWith("{{", start - 2)) {
        return true;
      }
    }
    return false;
  }

  /** In text that is not all understood, the name may belong to something in the rest. */
  private Optional<Syntax> tree(String text, Grammar grammar) {
    Parsed<? extends Syntax> parsed = Parser.query(text, grammar);
    if (parsed.obstacle().isPresent()) {
      parsed = Parser.expression(text, grammar);
    }
    return parsed.obstacle().isEmpty() ? Optional.of(parsed.tree()) : Optional.empty();
  }

  private void visit(Syntax node, List<Relation> around) {
    Syntax body = node instanceof Query.Ordered ordered ? ordered.body() : node;
    List<Relation> visible = new ArrayList<>(around);
    // A subquery in FROM does not see itself.
    visible.removeIf(relation -> isSame(relation.from(), node));
    if (body instanceof Query.Select select && select.from() != null) {
      List<Relation> own = new ArrayList<>();
      gather(select.from(), own);
      own.forEach(relation -> name(relation, node, own, visible));
      visible.addAll(own);
      Trees.children(select).forEach(child -> visit(child, visible));
      if (node instanceof Query.Ordered ordered) {
        ordered.order().forEach(order -> visit(order, visible));
      }
    } else {
      Trees.children(node).forEach(child -> visit(child, visible));
    }
  }

  private void gather(From from, List<Relation> relations) {
    Optional<Template.Hole> hole = holeOf(from);
    if (hole.isPresent()) {
      relations.add(new Relation(from, names(hole.get()), hole));
    } else if (from instanceof From.Aliased aliased) {
      Name alias = aliased.alias();
      relations.add(
          new Relation(
              from, alias == null ? List.of() : List.of(lower(alias.text())), Optional.empty()));
      if (aliased.input() instanceof From.Join
          || aliased.input() instanceof From.Pivot
          || aliased.input() instanceof From.Unpivot) {
        gather(aliased.input(), relations);
      }
    } else if (from instanceof From.Table table) {
      String name = table.name().get(table.name().size() - 1).text();
      relations.add(new Relation(from, List.of(lower(name)), Optional.empty()));
    } else {
      for (Syntax child : Trees.children(from)) {
        if (child instanceof From part) {
          gather(part, relations);
        }
      }
    }
  }

  /** The tag that a relation is. A test's filter puts {@code this} in a subquery of its own. */
  private Optional<Template.Hole> holeOf(From from) {
    if (from instanceof From.Table table && table.isTag() && table.version().isEmpty()) {
      return Optional.ofNullable(holes.get(table.range().from()));
    }
    if (from instanceof From.Derived derived
        && derived.query() instanceof Query.Select select
        && select.from() instanceof From.Aliased aliased) {
      Name alias = aliased.alias();
      return alias != null && alias.text().equals(TESTED)
          ? holeOf(aliased.input()).filter(hole -> hole.kind() == Template.Kind.THIS)
          : Optional.empty();
    }
    return Optional.empty();
  }

  private void name(Relation relation, Syntax query, List<Relation> beside, List<Relation> around) {
    Template.Hole hole = relation.hole().orElse(null);
    if (hole == null) {
      return;
    }
    Set<String> used = qualifiers(query);
    for (String name : relation.names()) {
      if (used.contains(name)
          && beside.stream().filter(other -> other.names().contains(name)).count() == 1
          && around.stream()
              .noneMatch(other -> other.names().contains(name) && !isSame(other, hole))
          && !isKnownBy(used, hole)
          && !hasColumn(hole, name)) {
        aliases.put(relation.from().range().to(), name);
        return;
      }
    }
    if (context.dialect().needsAliases()
        && (relation.from() instanceof From.Derived || fill.apply(hole).startsWith("("))) {
      aliases.put(relation.from().range().to(), "__unnamed" + aliases.size());
    }
  }

  /** Whether the tag gives a plain table, whose own name is what qualifies its columns. */
  private boolean isKnownBy(Set<String> used, Template.Hole hole) {
    String relation = lower(fill.apply(hole));
    return used.stream().anyMatch(name -> relation.endsWith("." + Sql.quote(name)));
  }

  /** A column with the relation's own name may be a row, whose fields are meant. */
  private boolean hasColumn(Template.Hole hole, String name) {
    return hole.ref()
        .flatMap(ref -> Column.find(context.catalog().columns(context.node(ref)), name))
        .filter(column -> column.type() instanceof SqlType.RowOf)
        .isPresent();
  }

  /** The names that stand before a dot. */
  private static Set<String> qualifiers(Syntax query) {
    Set<String> names = new HashSet<>();
    for (Syntax node : Trees.all(query)) {
      if (node instanceof Expr.Column column) {
        column.parts().stream()
            .limit(column.parts().size() - 1L)
            .forEach(part -> names.add(lower(part.text())));
      } else if (node instanceof Expr.Star star && star.of() instanceof Expr.Column column) {
        column.parts().forEach(part -> names.add(lower(part.text())));
      } else if (node instanceof Expr.Call call && call.name().size() > 2) {
        names.add(lower(call.name().get(0).text()));
      }
    }
    return names;
  }

  private List<String> names(Template.Hole hole) {
    List<String> names = new ArrayList<>();
    if (hole.ref().isPresent()) {
      names.add(lower(hole.name()));
    } else if (hole.kind() == Template.Kind.THIS || hole.kind() == Template.Kind.PREVIOUS) {
      names.add(lower(hole.kind().name()));
      self.map(RelationNames::lower).ifPresent(names::add);
    }
    return names.stream().distinct().toList();
  }

  private static boolean isSame(Relation relation, Template.Hole hole) {
    return relation.hole().filter(other -> other.toString().equals(hole.toString())).isPresent();
  }

  private static boolean isSame(From from, Syntax node) {
    return node instanceof From && from.range().equals(node.range());
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
