package dev.grainline.conformance;

import static java.time.DayOfWeek.MONDAY;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.Sql;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The macros under {@code std/}, and loops over lists and columns. */
class StandardMacrosTest extends Conformance {
  @Test
  void datesAgreeWithJava() {
    TestProject p = project();
    Random random = new Random(7);
    List<LocalDateTime> times =
        Stream.concat(
                Stream.of(
                    LocalDateTime.parse("2024-01-31T23:59:59"),
                    LocalDateTime.parse("1969-12-28T00:00:01")),
                random
                    .ints(6, 0, 90_000_000)
                    .mapToObj(LocalDateTime.of(2022, 1, 1, 0, 0)::plusSeconds))
            .toList();
    List<String> pairs = new ArrayList<>();
    List<List<Object>> expected = new ArrayList<>();
    for (int i = 0; i < times.size(); i++) {
      LocalDateTime a = times.get(i);
      LocalDateTime b = times.get((i + 1) % times.size());
      int n = i == 0 ? 1 : i - 4;
      pairs.add(
          "select %d as i, %d as n, %s as a, %s as b"
              .formatted(i, n, Sql.timestamp(a), Sql.timestamp(b)));
      LocalDate day = a.toLocalDate();
      expected.add(
          row(
              SECONDS.between(a, b),
              MINUTES.between(a.truncatedTo(MINUTES), b.truncatedTo(MINUTES)),
              HOURS.between(a.truncatedTo(HOURS), b.truncatedTo(HOURS)),
              DAYS.between(day, b.toLocalDate()),
              WEEKS.between(day.with(MONDAY), b.toLocalDate().with(MONDAY)),
              MONTHS.between(YearMonth.from(a), YearMonth.from(b)),
              (b.getYear() - a.getYear()) * 4
                  + (b.getMonthValue() - 1) / 3
                  - (a.getMonthValue() - 1) / 3,
              b.getYear() - a.getYear(),
              day.plusDays(n).toString(),
              day.plusWeeks(n).toString(),
              day.plusMonths(n).toString(),
              day.plusMonths(3L * n).toString(),
              day.plusYears(n).toString(),
              a.plusHours(n).getHour()));
    }
    p.write(
        "macros/all.sql",
        "{{#units}}{{> std/date_diff unit={{.}} from=a to=b}} as d_{{.}}, {{/units}}{{#steps}}{{> std/date_add unit={{.}} amount=n date=a}} as a_{{.}}, {{/steps}}");
    assertThat(
            p.rows(
                "select {{> all units=[second, minute, hour, day, week, month, quarter, year] steps=[day, week, month, quarter, year]}} extract(hour from {{> std/date_add unit=hour amount=n date=a}}) as h from ("
                    + String.join(" union all ", pairs)
                    + ") t"))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(p.rows("{{> std/date_spine unit=month from='2024-01-31' to='2024-04-30'}}"))
        .containsExactlyInAnyOrder(row("2024-01-31"), row("2024-02-29"), row("2024-03-31"));
    assertThat(
            p.rows(
                "select count(*) from ({{> std/date_spine unit=hour from='2020-01-01' to='2022-01-01'}}) s"))
        .containsExactly(row(731 * 24));
    assertThat(p.rows("{{> std/date_spine unit=day from='2024-01-31' to='2024-01-01'}}")).isEmpty();
  }

  @Test
  void keysRatiosAndPivots() {
    TestProject p = project();
    String rows =
        " from (select 'a-b' as x, 'c' as y, 1 as n union all select 'a', 'b-c', 0 union all select null, '', 2 union all select '', null, 2) t";
    assertThat(p.rows("select count(distinct {{> std/surrogate_key columns=[x, y]}})" + rows))
        .containsExactly(row(4));
    assertThat(p.rows("select {{> std/surrogate_key columns=[x, n]}}" + rows + " where n = 1"))
        .containsExactly(row("fe57eccbd7319fb6aac004cacb33345e"));
    assertThat(
            p.rows(
                "select sum({{> std/safe_divide numerator=\"n - 1\" denominator=\"n + n\"}})"
                    + rows))
        .containsExactly(row(0.5));
    assertThat(
            p.rows(
                "select x_a, \"x_a-b\" from (select {{> std/pivot column=x values=[a, 'a-b'] of=n prefix=x_}}"
                    + rows
                    + ") p"))
        .containsExactly(row(0, 1));
  }

  @Test
  void columnsComeFromTheBinder() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model(
        "slim",
        "sql: select {{> std/star from=source.events except=[Device, seen_at]}} from {{source.events}}");
    p.model("other", "sql: select 2 as user_id, 'x' as note");
    p.model("both", "sql: \"{{> std/union from=[ref.slim, ref.other] source_column=origin}}\"");
    p.write(
        "models/counted.sql",
        "select {{#ref.both.columns}}count({{.}}) as n_{{{name}}}{{^last}}, {{/last}}{{/ref.both.columns}} from {{ref.both}} b");
    p.call("run");
    assertThat(p.table("both", "*"))
        .containsExactlyInAnyOrder(row(1, 5, null, "slim"), row(2, null, "x", "other"));
    assertThat(p.table("counted", "n_user_id, n_amount, n_note, n_origin"))
        .containsExactly(row(2, 1, 1, 2));

    p.model(
        "slim",
        "sql: select {{> std/star from=source.events except=[devise]}} from {{source.events}}");
    p.fails(2, "compile").says("models/slim.yml", "devise", "device");
  }
}
