package dev.grainline.template;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.sql.Value;
import dev.grainline.template.internal.Vars;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what a tag's name stands for, and reports the names that stand for nothing. */
final class TagResolver {
  static final String LITERAL_BRACES =
      "{{ starts a tag even in a string; for literal braces, split them: '{' || '{1,2}}'";

  private static final String VAR = "var";
  private static final Map<String, Template.Kind> HOLES = new HashMap<>();
  private static final Set<Template.Kind> NAMED =
      Set.of(Template.Kind.REF, Template.Kind.SOURCE, Template.Kind.AS_OF);

  static {
    for (Template.Kind kind : Template.Kind.values()) {
      HOLES.put(kind.name().toLowerCase(Locale.ROOT), kind);
    }
  }

  private static final String TARGET = "target";

  private final Vars vars;
  private final String engine;
  private final List<String> engines;
  private final Map<String, Value> target;

  TagResolver(Vars vars, String engine, List<String> engines, Map<String, Value> target) {
    this.vars = vars;
    this.engine = engine;
    this.engines = List.copyOf(engines);
    this.target = target;
  }

  TagResolver with(Vars others) {
    return new TagResolver(others, engine, engines, target);
  }

  /** The hole that a name stands for, unless an argument or a loop has taken the name. */
  Optional<Template.Hole> hole(String name, Location at, Scope scope) {
    String head = Scope.head(name);
    Template.Kind kind = HOLES.get(head);
    if (kind == null) {
      return Optional.empty();
    }
    String rest = name.substring(Math.min(name.length(), head.length() + 1));
    boolean fits =
        NAMED.contains(kind)
            ? !rest.isEmpty()
            : name.equals(head) && !scope.names().containsKey(head);
    return fits ? Optional.of(new Template.Hole(kind, rest, at)) : Optional.empty();
  }

  /** Whether the name is an argument that the macro prints, and that this call left out. */
  boolean isOmittedArgument(String name, Scope scope) {
    return !scope.names().containsKey(name)
        && !isBuiltIn(name)
        && scope.call().filter(call -> call.macro().printed().contains(name)).isPresent();
  }

  /** What a name other than a hole's stands for, or nothing after reporting it. */
  Optional<Scope.Binding> find(String name, Location at, Scope scope, Diagnostics diagnostics) {
    return find(name, at, scope, false, diagnostics);
  }

  /** The same, for a tag that may be inside quotes, where its braces may be meant as text. */
  Optional<Scope.Binding> find(
      String name, Location at, Scope scope, boolean isQuoted, Diagnostics diagnostics) {
    String head = Scope.head(name);
    Scope.Binding binding = head.equals(VAR) ? builtIn(name) : scope.names().get(head);
    if (binding == null) {
      binding = builtIn(name);
    }
    if (binding == null && name.equals(TARGET) && scope.call().isEmpty()) {
      return find(TARGET + ".name", at, scope, diagnostics);
    }
    if (binding == null) {
      reportUnknown(name, at, scope, isQuoted, diagnostics);
      return Optional.empty();
    }
    if (name.equals(head)) {
      return Optional.of(binding);
    }
    Scope.Binding owner = binding;
    Value value = value(owner).orElseGet(() -> textOf(origin(owner)));
    List<String> path = List.of(name.split("\\.", -1));
    for (int i = 1; i < path.size(); i++) {
      String field = path.get(i);
      Map<String, Value> fields = value instanceof Value.Fields map ? map.fields() : Map.of();
      Value.Fields written = head.equals(VAR) && i == 1 ? vars.fromEnvironment().get(field) : null;
      if (written != null && i + 1 < path.size() && written.fields().containsKey(path.get(i + 1))) {
        value = written;
      } else if (fields.containsKey(field)) {
        value = requireNonNull(fields.get(field));
      } else if (written != null) {
        String variable = requireNonNull(written.fields().get(Vars.ENV)).raw();
        diagnostics.error(
            at,
            "the var \"" + field + "\" needs the environment variable " + variable,
            "set it, or give the var a default: {env: " + variable + ", default: VALUE}");
        return Optional.empty();
      } else if (field.equals("is") && i + 1 < path.size() && !(value instanceof Value.Fields)) {
        return Optional.of(
            new Scope.Data(
                new Value.Flag(
                    value.raw().equals(String.join(".", path.subList(i + 1, path.size()))))));
      } else if (field.equals("any") && i + 1 == path.size() && (i > 1 || !head.equals(VAR))) {
        value = new Value.Flag(isAny(value));
      } else {
        reportMissing(
            String.join(".", path.subList(0, i)), field, fields.keySet(), at, diagnostics);
        return Optional.empty();
      }
    }
    return Optional.of(new Scope.Data(value));
  }

  /** Whether a section on the value would be written at all. */
  static boolean isAny(Value value) {
    if (value instanceof Value.Items list) {
      return !list.items().isEmpty();
    }
    return value instanceof Value.Flag flag
        ? flag.value()
        : !(value instanceof Value.Null) && !value.raw().isEmpty();
  }

  /** An argument that is a list, or has no tags, as data. */
  private static Value textOf(Scope.Binding binding) {
    List<TemplateNode> text =
        binding instanceof Scope.Argument argument ? argument.text() : List.of();
    if (text.size() == 1 && text.get(0) instanceof TemplateNode.Listed list) {
      return new Value.Items(Collections.nCopies(list.items().size(), new Value.Null()));
    }
    if (text.size() == 1 && text.get(0) instanceof TemplateNode.Plain plain) {
      return Value.infer(plain.text());
    }
    // Text with tags in it is something, but cannot be compared.
    return text.isEmpty()
        ? new Value.Chars("")
        : new Value.Fields(Map.of("any", new Value.Flag(true)));
  }

  /** What a binding stands for, through the arguments that only pass it on. */
  Scope.Binding origin(Scope.Binding binding) {
    if (binding instanceof Scope.Argument argument
        && argument.value().isEmpty()
        && argument.text().size() == 1
        && argument.text().get(0) instanceof TemplateNode.Variable tag) {
      return find(tag.name(), tag.at(), argument.scope(), new Diagnostics())
          .map(this::origin)
          .orElse(binding);
    }
    return binding;
  }

  /** The items of a binding that is a list, written in a call or given as data. */
  Optional<List<Scope.Binding>> items(Scope.Binding binding) {
    if (origin(binding) instanceof Scope.Argument argument
        && argument.text().size() == 1
        && argument.text().get(0) instanceof TemplateNode.Listed list) {
      return Optional.of(
          list.items().stream()
              .<Scope.Binding>map(
                  item -> new Scope.Argument(item, argument.scope(), Optional.empty()))
              .toList());
    }
    return value(binding)
        .filter(Value.Items.class::isInstance)
        .map(
            list ->
                ((Value.Items) list).items().stream().<Scope.Binding>map(Scope.Data::new).toList());
  }

  /** The data behind a binding; an argument that is just one tag has that tag's. */
  Optional<Value> value(Scope.Binding binding) {
    Scope.Binding origin = origin(binding);
    return origin instanceof Scope.Data data
        ? Optional.of(data.value())
        : ((Scope.Argument) origin).value();
  }

  boolean isBuiltIn(String head) {
    return HOLES.containsKey(head) || head.equals(VAR) || engines.contains(head);
  }

  private Scope.@Nullable Binding builtIn(String name) {
    if (name.startsWith(VAR + ".")) {
      return new Scope.Data(new Value.Fields(vars.values()));
    }
    if (name.startsWith(TARGET + ".") && !target.isEmpty()) {
      return new Scope.Data(new Value.Fields(target));
    }
    return engines.contains(name) ? new Scope.Data(new Value.Flag(name.equals(engine))) : null;
  }

  private static void reportMissing(
      String path, String field, Set<String> fields, Location at, Diagnostics diagnostics) {
    if (!path.equals(VAR)) {
      diagnostics.error(
          at, path + " has no field \"" + field + "\"", Suggestions.fix(field, fields));
      return;
    }
    diagnostics.error(
        at,
        "unknown var \"" + field + "\"",
        Suggestions.nearest(field, fields).isPresent()
            ? Suggestions.fix(field, fields)
            : "add it to vars in grainline.yml, or pass --var " + field + "=VALUE");
  }

  private void reportUnknown(
      String name, Location at, Scope scope, boolean isQuoted, Diagnostics diagnostics) {
    String head = Scope.head(name);
    String rest = name.equals(head) ? ".NAME" : name.substring(head.length());
    List<String> known = new ArrayList<>(scope.names().keySet());
    known.addAll(engines);
    known.add(VAR + rest);
    HOLES.forEach((word, kind) -> known.add(NAMED.contains(kind) ? word + rest : word));
    String fix = Suggestions.fix(name, known);
    if (known.contains(name + rest)) {
      fix = "write {{" + name + ".NAME}}";
    } else if (vars.values().containsKey(head) && scope.call().isEmpty()) {
      fix = "write {{var." + name + "}}";
    } else if (isOmittedArgument(head, scope) && name.matches("\\w+")) {
      Scope.Invocation call = scope.call().orElseThrow();
      diagnostics.error(
          call.at(),
          "the macro \"" + call.name() + "\" needs the argument \"" + name + "\", used at " + at,
          "pass a value for " + name);
      return;
    } else if (!name.matches("[\\p{L}_][\\w. -]*")) {
      fix = isQuoted ? LITERAL_BRACES : "for literal braces, put a space between them: { {";
    } else if (isQuoted) {
      fix += "\n  " + LITERAL_BRACES;
    }
    diagnostics.error(
        at, "unknown name \"" + name.lines().findFirst().orElse("") + "\" in a template", fix);
  }
}
