package dev.grainline.sql.internal.parse;

import static dev.grainline.sql.internal.parse.Grammar.DUCKDB;
import static dev.grainline.sql.internal.parse.Grammar.POSTGRES;
import static dev.grainline.sql.internal.parse.Grammar.SPARK;
import static dev.grainline.sql.internal.parse.Grammar.TRINO;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ParserTest {
  private static List<String> tokens(String sql, Grammar grammar) {
    return Lexer.tokens(sql, grammar).stream()
        .filter(token -> token.kind() != Token.Kind.END)
        .map(Token::text)
        .toList();
  }

  /** An expression with each operator before its operands. */
  private static String shape(String sql, Grammar grammar) {
    Parsed<Expr> parsed = Parser.expression(sql, grammar);
    assertThat(parsed.obstacle()).as(sql).isEmpty();
    return shape(parsed.tree(), sql);
  }

  private static String shape(Syntax node, String sql) {
    List<Syntax> children = Trees.children(node);
    if (children.isEmpty()) {
      return sql.substring(node.range().from(), node.range().to());
    }
    String head =
        node instanceof Expr.Operation operation
            ? operation.operator()
            : node.getClass().getSimpleName();
    return children.stream()
        .map(child -> shape(child, sql))
        .collect(joining(" ", "(" + head + " ", ")"));
  }

  @Test
  void commentsAndQuotesAreEachEnginesOwn() {
    assertThat(tokens("a /* b /* c */ d */ e -- f", DUCKDB)).containsExactly("a", "e");
    assertThat(tokens("a /* b /* c */ d", TRINO)).containsExactly("a", "d");
    assertThat(tokens("$x$ ' $$ $x$ E'\\'' 'a\\' \"b\"\"c\"", POSTGRES))
        .containsExactly("$x$ ' $$ $x$", "E'\\''", "'a\\'", "b\"c");
    assertThat(tokens("'a\\' \"c\" `d``e` r'\\'", SPARK))
        .containsExactly("'a\\'", "c", "d`e", "r'\\'");
    assertThat(tokens("a<-1 @>b*--c", POSTGRES))
        .containsExactly("a", "<", "-", "1", "@>", "b", "*");
    assertThat(Lexer.tokens(" {{ref.a}} 'b", DUCKDB).subList(0, 2))
        .containsExactly(
            new Token(Token.Kind.TAG, "ref.a", "", 1, 10),
            new Token(Token.Kind.UNCLOSED, "'b", "", 11, 13));
  }

  @Test
  void operatorsBindAsEachEngineHasThem() {
    assertThat(shape("not a = b or c and d between 1 and 2", TRINO))
        .isEqualTo("(or (not (= a b)) (and c (between d 1 2)))");
    assertThat(shape("a || b + c", TRINO)).isEqualTo("(|| a (+ b c))");
    assertThat(shape("a || b + c", SPARK)).isEqualTo("(+ (|| a b) c)");
    assertThat(shape("a | b << c", POSTGRES)).isEqualTo("(<< (| a b) c)");
    assertThat(shape("a | b << c", SPARK)).isEqualTo("(| a (<< b c))");
    assertThat(shape("a - b - c // -d", DUCKDB)).isEqualTo("(- (- a b) (// c (- d)))");
    assertThat(shape("j -> 'a' is null", DUCKDB)).isEqualTo("(-> j (is null 'a'))");
    assertThat(shape("j -> 'a' is null", POSTGRES)).isEqualTo("(is null (-> j 'a'))");
  }

  @Test
  void anArrowIsALambdaOnlyWhereOneIsTaken() {
    assertThat(shape("f(1, j -> 'a')", DUCKDB)).isEqualTo("(Call 1 (-> j 'a'))");
    assertThat(shape("list_transform(l, j -> j -> 'a')", DUCKDB))
        .isEqualTo("(Call l (Lambda (-> j 'a')))");
    assertThat(shape("f(1, j -> 'a')", TRINO)).isEqualTo("(Call 1 (Lambda 'a'))");
  }

  @Test
  void aWordIsAJoinOnlyWhereTheEngineHasThatJoin() {
    String sql = "select 1 from e anti join u on true";
    for (Grammar grammar : Grammar.values()) {
      From.Join join = (From.Join) ((Query.Select) Parser.query(sql, grammar).tree()).from();
      assertThat(join.kind())
          .isEqualTo(
              grammar == DUCKDB || grammar == SPARK ? From.JoinKind.ANTI : From.JoinKind.INNER);
    }
    Query.Ordered ordered =
        (Query.Ordered) Parser.query("select * from t order by a, offset + 1", TRINO).tree();
    assertThat(ordered.order()).hasSize(2);
  }

  @Test
  void whatFollowsAMistakeIsStillRead() {
    String sql = "select a +, f(1 ? ), e. from events e where b";
    Parsed<Query> parsed = Parser.query(sql, TRINO);
    Query.Select select = (Query.Select) parsed.tree();

    assertThat(parsed.obstacle())
        .contains(new Obstacle("\",\" is not expected here", new Range(10, 11)));
    assertThat(select.items()).hasSize(3);
    assertThat(select.from()).isInstanceOf(From.Aliased.class);
    assertThat(shape(select.where(), sql)).isEqualTo("b");
  }
}
