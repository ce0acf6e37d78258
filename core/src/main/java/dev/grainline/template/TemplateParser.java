package dev.grainline.template;

import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a template's text into nodes. */
final class TemplateParser implements MustacheReader.Listener {
  private static final int DEEPEST_SECTION = 32;

  private static final int MOST_TAGS = 10_000;

  private record Tag(String content, int from, int to) {}

  private record Open(Tag tag, List<TemplateNode> outer) {}

  private final Text source;
  private final int base;
  private final String text;
  private final boolean isArgument;

  /** Whether the text stands in its file just as it is, with no quoting or indentation. */
  private final boolean isVerbatim;

  private final Diagnostics diagnostics;
  private final Grammar grammar;
  private final SqlOutline outline;
  private final Deque<Open> open = new ArrayDeque<>();
  private final List<TemplateNode> top = new ArrayList<>();
  private List<TemplateNode> nodes = top;
  private int tags;
  private Tag last = new Tag("", 0, 0);

  private TemplateParser(
      Text source, int from, int to, boolean isArgument, Grammar grammar, Diagnostics diagnostics) {
    this.source = source;
    this.base = from;
    this.text = source.value().substring(from, to);
    this.isArgument = isArgument;
    this.isVerbatim = source.file().content().startsWith(source.value(), source.from());
    this.diagnostics = diagnostics;
    this.grammar = grammar;
    this.outline = new SqlOutline(text, grammar);
  }

  /** The nodes of a text, without the white space at its end; after a mistake, those before it. */
  static List<TemplateNode> parse(Text source, Grammar grammar, Diagnostics diagnostics) {
    int end = source.value().stripTrailing().length();
    return new TemplateParser(source, 0, end, false, grammar, diagnostics).parse();
  }

  private List<TemplateNode> parse() {
    for (int at : outline.jinja().stream().limit(MOST_TAGS).toList()) {
      diagnostics.add(JinjaHints.statement(text.substring(at, at + 2), locate(at, at + 2)));
    }
    try {
      if (!MustacheReader.parse(outline.tags(), this) || !open.isEmpty()) {
        throw malformed();
      }
      plain(text.length());
      if (outline.endsInComment()) {
        nodes.add(new TemplateNode.Plain("\n", locate(text.length() - 1, text.length())));
      }
    } catch (TemplateException refusal) {
      diagnostics.add(withBracesHint(refusal.diagnostic()));
    }
    return top;
  }

  @Override
  public void tag(String content, int from, int to) {
    plain(from);
    last = new Tag(content, from, Math.min(to, text.length()));
    if (++tags > MOST_TAGS) {
      throw new TemplateException(
          locate(last),
          "this SQL has more than 10,000 tags, the limit",
          "use a loop, or split the model");
    }
    if (!content.isEmpty() && "<?$%=".indexOf(content.charAt(0)) >= 0) {
      throw new TemplateException(
          locate(last),
          "SQL templates have no {{" + content.charAt(0) + " tag",
          "use {{name}}, {{{name}}}, {{#name}}, {{^name}}, {{> macro}} or {{! comment}}");
    }
  }

  @Override
  public void variable(String name, boolean isRaw) {
    Optional<Diagnostic> borrowed = JinjaHints.expression(name, locate(last));
    borrowed.map(this::withBracesHint).ifPresent(diagnostics::add);
    if (borrowed.isEmpty()) {
      nodes.add(
          new TemplateNode.Variable(name, isRaw, outline.isQuoted(last.from()), locate(last)));
    }
  }

  @Override
  public void partial() {
    CallSyntax call = outline.callAt(last.from()).orElse(null);
    if (call == null) {
      throw new TemplateException(
          locate(last),
          "this macro call cannot be read",
          "write {{> NAME argument=word other=\"several words\"}}");
    }
    Map<String, TemplateNode.Passed<List<TemplateNode>>> arguments = new LinkedHashMap<>();
    for (CallSyntax.Argument each : call.arguments()) {
      Location at = locate(each.nameAt(), each.nameAt() + each.name().length());
      List<TemplateNode> value = argument(each.from(), each.to(), diagnostics);
      if (!each.marks().isEmpty()) {
        value = List.of(new TemplateNode.Listed(value, items(each.marks()), at));
      }
      if (arguments.put(each.name(), new TemplateNode.Passed<>(each.name(), value, at)) != null) {
        diagnostics.error(at, "the argument \"" + each.name() + "\" is repeated", "remove one");
      }
    }
    boolean isQuoted = outline.isQuoted(last.from());
    nodes.add(
        new TemplateNode.Call(
            call.macro(), List.copyOf(arguments.values()), isQuoted, locate(last)));
  }

  @Override
  public void enterSection() {
    if (open.size() == DEEPEST_SECTION) {
      throw new TemplateException(
          locate(last),
          "sections are nested more than " + DEEPEST_SECTION + " deep, the limit",
          "close each {{#name}} with {{/name}}");
    }
    open.push(new Open(last, nodes));
    nodes = new ArrayList<>();
  }

  @Override
  public void leaveSection(String name, boolean isInverted) {
    Open section = open.pop();
    section.outer().add(new TemplateNode.Block(name, isInverted, nodes, locate(section.tag())));
    nodes = section.outer();
  }

  /** A mistake in a tag that is inside quotes, where no tag may have been meant. */
  private Diagnostic withBracesHint(Diagnostic mistake) {
    return outline.isQuoted(last.from()) && text.startsWith("{{", last.from())
        ? Diagnostic.error(
            mistake.at(), mistake.message(), mistake.fix() + "\n  " + TagResolver.LITERAL_BRACES)
        : mistake;
  }

  private TemplateException malformed() {
    String content = last.content();
    String closer = content.startsWith("{") ? "}}}" : "}}";
    if (content.isEmpty() || !text.startsWith(closer, last.to() - closer.length())) {
      return new TemplateException(
          locate(last.from(), last.from() + 2),
          "this tag is empty or never closed",
          "write a name, and then " + closer);
    }
    Open section = open.peek();
    if (section == null) {
      return new TemplateException(
          locate(last), "this closes a section that is not open", "open it first, or remove this");
    }
    return new TemplateException(
        locate(section.tag()),
        "this section is never closed",
        "end it with {{/"
            + section.tag().content().substring(1).strip()
            + "}}, outside any SQL comment");
  }

  /** Adds the SQL between the last tag and an offset. */
  private void plain(int to) {
    if (last.to() < to) {
      String sql = text.substring(last.to(), to);
      int lineEnd = sql.indexOf('\n');
      nodes.add(
          new TemplateNode.Plain(
              isArgument ? sql.replace("\\\"", "\"") : sql,
              locate(last.to(), lineEnd < 0 ? to : last.to() + lineEnd)));
    }
  }

  private Location locate(Tag tag) {
    return locate(tag.from(), tag.to());
  }

  private Location locate(int from, int to) {
    if (isVerbatim) {
      return source.file().locate(source.from() + base + from, to - from);
    }
    int lineEnd = text.substring(from, to).indexOf('\n');
    return source.locate(base + from, lineEnd < 0 ? to - from : lineEnd);
  }

  private List<TemplateNode> argument(int from, int to, Diagnostics mistakes) {
    return new TemplateParser(source, base + from, base + to, true, grammar, mistakes).parse();
  }

  /** The items between a list's marks. Their mistakes are reported with its text. */
  private List<List<TemplateNode>> items(List<Integer> marks) {
    List<List<TemplateNode>> items = new ArrayList<>();
    for (int i = 1; i < marks.size(); i++) {
      String item = text.substring(marks.get(i - 1) + 1, marks.get(i));
      int from = marks.get(i) - item.stripLeading().length();
      if (!item.isBlank()) {
        items.add(argument(from, from + item.strip().length(), new Diagnostics()));
      }
    }
    return items;
  }
}
