package dev.grainline.lineage;

import static dev.grainline.lineage.Piece.after;
import static dev.grainline.lineage.Piece.at;
import static dev.grainline.lineage.Piece.first;
import static dev.grainline.lineage.Piece.split;

import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the columns that SQL reads. It knows the outline of a query and not an engine's grammar, so
 * it refuses nothing: what it cannot follow has no origins.
 */
final class QueryTrace {
  /** Starts the name of a relation that a tag stands for, so that no name of the user's is one. */
  private static final String TAG = "\0";

  private static final String[] CLAUSES = {
    "select", "from", "where", "having", "qualify", "window", "limit", "offset", "fetch"
  };
  private static final String[] NO_ALIAS = {
    "on",
    "using",
    "left",
    "right",
    "full",
    "inner",
    "cross",
    "natural",
    "asof",
    "semi",
    "anti",
    "positional",
    "tablesample",
    "end",
    "null",
    "true",
    "false"
  };
  private static final String[] OPERATORS = {
    "and", "or", "not", "is", "like", "ilike", "from", "over", "zone", "collate", "distinct"
  };

  /**
   * Something after FROM.
   *
   * @param node what it reads directly, which may have columns that are not known
   */
  private record Relation(String alias, List<Field> fields, Optional<Ref> node) {}

  /** What names mean in one part of a query; the nearest relations come first. */
  private record Scope(List<Relation> named, List<Relation> visible) {}

  private final Function<Ref, List<Field>> relations;

  QueryTrace(Function<Ref, List<Field>> relations) {
    this.relations = relations;
  }

  /** A column that the user names, and that the project's files do not declare. */
  static Field undeclared(Ref node, String column) {
    return new Field(
        column, Optional.empty(), List.of(new Origin(RejectsNode.owner(node), column)), true);
  }

  List<Field> query(Template sql) {
    return query(pieces(sql), new Scope(List.of(), List.of())).stream()
        .map(Field::guessed)
        .toList();
  }

  /** An expression over one row, whose undeclared columns are those of {@code origin}. */
  Field expression(Template sql, List<Field> row, Optional<Ref> origin) {
    Relation input = new Relation(origin.map(Ref::name).orElse(""), row, origin);
    return value(pieces(sql), new Scope(List.of(), List.of(input)));
  }

  private static List<Piece> pieces(Template sql) {
    return Piece.read(
        sql.render(hole -> hole.ref().map(ref -> Sql.quote(TAG + ref)).orElse("NULL")));
  }

  private List<Field> query(List<Piece> pieces, Scope outer) {
    Scope scope = new Scope(new ArrayList<>(outer.named()), outer.visible());
    List<Piece> body = pieces;
    if (at(body, 0).is("with")) {
      body = after(body, at(body, 1).is("recursive") ? 2 : 1);
      for (boolean more = true; more; ) {
        List<Piece> rest = body;
        int as = first(rest, 0, i -> rest.get(i).is("as"));
        int definition = first(rest, as, i -> rest.get(i).is("("));
        List<Field> fields = renamed(query(at(rest, definition).inside(), scope), at(rest, 1));
        scope.named().add(0, new Relation(at(rest, 0).name(), fields, Optional.empty()));
        more = at(rest, definition + 1).is(",");
        body = after(rest, definition + (more ? 2 : 1));
      }
    }
    List<Field> fields = new ArrayList<>();
    for (List<Piece> branch : split(body, "union")) {
      int start = first(branch, 0, i -> branch.get(i).is("select", "from", "("));
      boolean isByName = at(branch, start - 1).is("name");
      List<Field> own = select(after(branch, start), scope);
      for (int i = 0; i < own.size(); i++) {
        Field field = own.get(i);
        int place = isByName ? Field.find(fields, field.name()).map(fields::indexOf).orElse(-1) : i;
        if (place < 0 || place >= fields.size()) {
          fields.add(field);
        } else {
          fields.set(
              place, Field.from(fields.get(place).name(), List.of(fields.get(place), field)));
        }
      }
    }
    return fields;
  }

  private List<Field> select(List<Piece> pieces, Scope outer) {
    if (at(pieces, 0).is("(")) {
      return query(pieces.get(0).inside(), outer);
    }
    List<Relation> own = new ArrayList<>();
    for (List<Piece> source : split(clause(pieces, "from"), ",", "join")) {
      own.add(relation(after(source, at(source, 0).is("lateral") ? 1 : 0), within(own, outer)));
    }
    List<Piece> items = clause(pieces, "select");
    if (items.isEmpty()) {
      return all(own);
    }
    if (at(items, 0).is("distinct", "all")) {
      items = after(items, at(items, 1).is("on") ? 3 : 1);
    }
    List<Field> fields = new ArrayList<>();
    Scope scope = within(own, outer);
    // An item may use the name of one before it.
    scope.visible().add(new Relation("", fields, Optional.empty()));
    for (List<Piece> item : split(items, ",")) {
      if (at(item, 0).is("*")) {
        fields.addAll(star(all(own), after(item, 1), scope));
      } else if (at(item, 1).is(".") && at(item, 2).is("*")) {
        fields.addAll(star(all(find(own, at(item, 0)).stream().toList()), after(item, 3), scope));
      } else if (!item.isEmpty()) {
        fields.add(item(item, scope));
      }
    }
    return fields;
  }

  private static List<Piece> clause(List<Piece> pieces, String keyword) {
    int start = first(pieces, 0, i -> pieces.get(i).is(keyword) && opensClause(pieces, i)) + 1;
    int end = first(pieces, start, i -> opensClause(pieces, i));
    return pieces.subList(Math.min(start, end), end);
  }

  private static boolean opensClause(List<Piece> pieces, int index) {
    Piece piece = pieces.get(index);
    return piece.is("group", "order")
        ? at(pieces, index + 1).is("by")
        : (piece.is(CLAUSES) || piece.is("except", "intersect"))
            && !at(pieces, index - 1).is("distinct", ".", "as");
  }

  private Relation relation(List<Piece> pieces, Scope scope) {
    Piece head = at(pieces, 0);
    boolean isCall = head.isName() && at(pieces, 1).is("(");
    int next = (isCall ? 2 : 1) + (isCall && at(pieces, 2).is("with") ? 2 : 0);
    next += at(pieces, next).is("as") ? 1 : 0;
    Optional<String> alias =
        Optional.of(at(pieces, next)).filter(p -> p.isName() && !p.is(NO_ALIAS)).map(Piece::name);
    Piece columns = at(pieces, alias.isPresent() ? next + 1 : -1);
    if (isCall) {
      Field elements = Field.from(alias.orElse(head.name()), reads(at(pieces, 1).inside(), scope));
      List<Field> fields =
          columns.is("(")
              ? columns.names().stream().map(elements::named).toList()
              : List.of(elements);
      return new Relation(elements.name(), fields, Optional.empty());
    }
    Optional<Ref> node =
        head.name().startsWith(TAG)
            ? Ref.parse(head.name().substring(TAG.length()))
            : Optional.empty();
    List<Field> fields =
        head.is("(")
            ? query(head.inside(), scope)
            : node.map(relations)
                .or(() -> find(scope.named(), head).map(Relation::fields))
                .orElse(List.of());
    return new Relation(
        alias.or(() -> node.map(Ref::name)).orElse(head.name()), renamed(fields, columns), node);
  }

  private List<Field> star(List<Field> all, List<Piece> modifiers, Scope scope) {
    List<Field> fields = new ArrayList<>(all);
    for (int i = 0; i + 1 < modifiers.size(); i += 2) {
      Piece operand = modifiers.get(i + 1);
      List<Piece> inside = operand.is("(") ? operand.inside() : List.of(operand);
      if (modifiers.get(i).is("exclude")) {
        fields.removeIf(field -> field.isAmong(inside.stream().map(Piece::name).toList()));
      } else if (modifiers.get(i).is("replace")) {
        split(inside, ",").forEach(item -> Field.put(fields, item(item, scope)));
      }
    }
    return fields;
  }

  private Field item(List<Piece> item, Scope scope) {
    int last = item.size() - 1;
    Piece before = at(item, last - 1);
    boolean endsValue =
        before.kind() == SqlText.Kind.SYMBOL ? before.is("(", "[") : !before.is(OPERATORS);
    if (last > 0 && at(item, last).isName() && !at(item, last).is(NO_ALIAS) && endsValue) {
      return value(item.subList(0, before.is("as") ? last - 1 : last), scope)
          .named(item.get(last).name());
    }
    return value(item, scope);
  }

  /** A bare column keeps its name and type; anything else has neither. */
  private Field value(List<Piece> pieces, Scope scope) {
    List<Field> reads = reads(pieces, scope);
    Piece last = at(pieces, pieces.size() - 1);
    boolean isQualified = pieces.size() == 3 && pieces.get(1).is(".");
    if (!last.isName() || last.is(NO_ALIAS) || (pieces.size() > 1 && !isQualified)) {
      return Field.from("", reads);
    }
    if (reads.size() == 1 && reads.get(0).isNamed(last.name())) {
      return reads.get(0);
    }
    List<Relation> sources =
        isQualified
            ? find(scope.visible(), pieces.get(0)).stream().toList()
            : scope.visible().stream().filter(each -> each.node().isPresent()).toList();
    boolean isUndeclared =
        reads.isEmpty()
            && sources.size() == 1
            && sources.get(0).node().isPresent()
            && !last.text().toLowerCase(Locale.ROOT).startsWith("current_");
    return isUndeclared
        ? undeclared(sources.get(0).node().orElseThrow(), last.name())
        : Field.from(last.name(), reads);
  }

  private List<Field> reads(List<Piece> pieces, Scope scope) {
    List<Field> reads = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      if (piece.isQuery()) {
        reads.add(Field.from("", query(piece.inside(), scope)).guessed());
      } else if (!piece.inside().isEmpty()) {
        boolean startsWithUnit = at(pieces, i - 1).is("extract");
        reads.addAll(reads(after(piece.inside(), startsWithUnit ? 1 : 0), scope));
      } else if (mayBeColumn(pieces, i)) {
        Optional<Relation> qualifier =
            at(pieces, i + 1).is(".") ? find(scope.visible(), piece) : Optional.empty();
        String name = at(pieces, qualifier.isPresent() ? i + 2 : i).name();
        qualifier.map(List::of).orElse(scope.visible()).stream()
            .flatMap(relation -> Field.find(relation.fields(), name).stream())
            .findFirst()
            .ifPresent(reads::add);
      }
    }
    return reads;
  }

  /** Not a function, a type, a row's field, or a word of {@code DATE '…'} or an interval. */
  private static boolean mayBeColumn(List<Piece> pieces, int index) {
    Piece next = at(pieces, index + 1);
    return pieces.get(index).isName()
        && !next.is("(", ":=", "=>", "zone")
        && next.kind() != SqlText.Kind.STRING
        && !at(pieces, index - 1).is("as", "::", ".")
        && !at(pieces, index - 2).is("interval");
  }

  private static List<Field> renamed(List<Field> fields, Piece list) {
    List<Field> renamed = new ArrayList<>(fields);
    List<String> names = list.is("(") ? list.names() : List.of();
    for (int i = 0; i < Math.min(names.size(), fields.size()); i++) {
      renamed.set(i, fields.get(i).named(names.get(i)));
    }
    return renamed;
  }

  private static List<Field> all(List<Relation> relations) {
    List<Field> fields = new ArrayList<>();
    for (Relation relation : relations) {
      relation.fields().stream()
          .filter(field -> Field.find(fields, field.name()).isEmpty())
          .forEach(fields::add);
    }
    return fields;
  }

  private static Optional<Relation> find(List<Relation> relations, Piece name) {
    return relations.stream()
        .filter(each -> each.alias().equalsIgnoreCase(name.name()))
        .findFirst();
  }

  private static Scope within(List<Relation> own, Scope outer) {
    List<Relation> visible = new ArrayList<>(own);
    visible.addAll(outer.visible());
    return new Scope(outer.named(), visible);
  }
}
