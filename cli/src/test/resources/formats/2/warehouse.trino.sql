CREATE SCHEMA format_2_grainline;

CREATE TABLE iceberg.format_2_grainline.digests_model_retimed (
   starts timestamp(6),
   ends timestamp(6),
   digest varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4
);

INSERT INTO format_2_grainline.digests_model_retimed VALUES
(timestamp '2024-01-01 09:00:00.000000', timestamp '2024-01-01 10:00:00.000000', '1:6358641805462480040'),
(timestamp '2024-01-02 09:00:00.000000', timestamp '2024-01-02 10:00:00.000000', '1:8609323900439707635'),
(timestamp '2024-01-03 09:00:00.000000', timestamp '2024-01-03 10:00:00.000000', '1:5911238570989543309'),
(timestamp '2024-01-04 09:00:00.000000', timestamp '2024-01-04 10:00:00.000000', '1:2362072950682012259');

CREATE TABLE iceberg.format_2_grainline.import_source_accounts (
   id integer,
   plan varchar,
   __file bigint,
   __path varchar,
   __line bigint,
   __column varchar,
   __value varchar,
   __reason varchar,
   __raw varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4
);

INSERT INTO format_2_grainline.import_source_accounts VALUES
(1, 'gold', 1, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE iceberg.format_2_grainline.import_source_events (
   user_id integer,
   seen_at timestamp(6),
   amount integer,
   device varchar,
   __file bigint,
   __path varchar,
   __line bigint,
   __column varchar,
   __value varchar,
   __reason varchar,
   __raw varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['year(seen_at)'],
   sorted_by = ARRAY['seen_at ASC NULLS LAST']
);

INSERT INTO format_2_grainline.import_source_events VALUES
(1, timestamp '2024-01-01 09:00:00.000000', 10, 'web', 1, NULL, NULL, NULL, NULL, NULL, NULL),
(1, timestamp '2024-01-02 09:00:00.000000', 5, 'ios', 1, NULL, NULL, NULL, NULL, NULL, NULL),
(1, timestamp '2024-01-04 09:00:00.000000', 1, 'web', 1, NULL, NULL, NULL, NULL, NULL, NULL),
(2, timestamp '2024-01-03 09:00:00.000000', 7, NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL),
(2, timestamp '2024-01-03 10:00:00.000000', NULL, 'web', 1, 'data/events/a.csv', 5, 'amount', 'unreadable', 'the value is not a number; correct it; if it stands for no value, list it in csv: {null_values: [...]}', '2,2024-01-03 10:00:00,unreadable,web');

CREATE TABLE iceberg.format_2_grainline.import_source_hosts (
   host_id integer,
   country varchar,
   day date,
   __file bigint,
   __path varchar,
   __line bigint,
   __column varchar,
   __value varchar,
   __reason varchar,
   __raw varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['year(day)'],
   sorted_by = ARRAY['day ASC NULLS LAST']
);

INSERT INTO format_2_grainline.import_source_hosts VALUES
(1, 'BR', date '2024-01-01', 1, NULL, NULL, NULL, NULL, NULL, NULL),
(1, 'PT', date '2024-01-04', 2, NULL, NULL, NULL, NULL, NULL, NULL),
(2, 'US', date '2024-01-01', 1, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE iceberg.format_2_grainline.imports (
   source varchar,
   version bigint,
   id bigint,
   state varchar,
   is_unsure boolean,
   declaration varchar,
   file varchar,
   stamp varchar,
   modified bigint,
   hash varchar,
   columns varchar,
   rejected bigint,
   earliest timestamp(6),
   latest timestamp(6)
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4
);

INSERT INTO format_2_grainline.imports VALUES
('accounts', 1, 0, 'present', boolean 'true', '69ab017ecbd616571429d30c8fab8e53', '', 'files', 0, '', '{"id":"int","plan":"varchar"}', 0, NULL, NULL),
('accounts', 1, 1, 'present', boolean 'true', '69ab017ecbd616571429d30c8fab8e53', 'data/accounts.csv', '15 1798630446250 2026-12-30T11:34:06.250873170Z 2377145', 1798630446250, '7e1653a9ea17dcea145b270c3c7d0c07', '{"id":"varchar","plan":"varchar"}', 0, NULL, NULL),
('accounts', 2, 0, 'present', boolean 'false', '69ab017ecbd616571429d30c8fab8e53', '', 'files', 0, '', '{"id":"int","plan":"varchar"}', 0, NULL, NULL),
('accounts', 2, 1, 'present', boolean 'false', '69ab017ecbd616571429d30c8fab8e53', 'data/accounts.csv', '15 1798630446250 2026-12-30T11:34:06.250873170Z 2377145', 1798630446250, '7e1653a9ea17dcea145b270c3c7d0c07', '{"id":"varchar","plan":"varchar"}', 0, NULL, NULL),
('accounts', 3, 1, 'present', boolean 'true', '69ab017ecbd616571429d30c8fab8e53', 'data/accounts.csv', '15 1798630748046 2026-12-30T11:39:08.046857854Z 2377145', 1798630748046, '9e62349d16773c6b8d232f818be18705', '{"id":"varchar","plan":"varchar"}', 0, NULL, NULL),
('accounts', 4, 1, 'present', boolean 'false', '69ab017ecbd616571429d30c8fab8e53', 'data/accounts.csv', '15 1798630748046 2026-12-30T11:39:08.046857854Z 2377145', 1798630748046, '9e62349d16773c6b8d232f818be18705', '{"id":"varchar","plan":"varchar"}', 0, NULL, NULL),
('events', 1, 0, 'present', boolean 'true', '8522d5f510670cc3d805c3760ad3c6fe', '', 'files seen_at UTC', 0, '', '{"user_id":"int","seen_at":"timestamp","amount":"int","device":"varchar"}', 0, NULL, NULL),
('events', 1, 1, 'present', boolean 'true', '8522d5f510670cc3d805c3760ad3c6fe', 'data/events/a.csv', '177 1798630438462 2026-12-30T11:33:58.462873565Z 2377147', 1798630438462, '1b2fb35ad218f515421327d6ebc3b243', '{"user_id":"varchar","seen_at":"varchar","amount":"varchar","device":"varchar"}', 1, timestamp '2024-01-01 09:00:00.000000', timestamp '2024-01-04 09:00:00.000000'),
('events', 2, 0, 'present', boolean 'false', '8522d5f510670cc3d805c3760ad3c6fe', '', 'files seen_at UTC', 0, '', '{"user_id":"int","seen_at":"timestamp","amount":"int","device":"varchar"}', 0, NULL, NULL),
('events', 2, 1, 'present', boolean 'false', '8522d5f510670cc3d805c3760ad3c6fe', 'data/events/a.csv', '177 1798630438462 2026-12-30T11:33:58.462873565Z 2377147', 1798630438462, '1b2fb35ad218f515421327d6ebc3b243', '{"user_id":"varchar","seen_at":"varchar","amount":"varchar","device":"varchar"}', 1, timestamp '2024-01-01 09:00:00.000000', timestamp '2024-01-04 09:00:00.000000'),
('hosts', 1, 0, 'present', boolean 'true', '07e34a9943b4d5ae01de3f3db43b04c5', '', 'files day UTC', 0, '', '{"host_id":"int","country":"varchar","day":"date"}', 0, NULL, NULL),
('hosts', 1, 1, 'present', boolean 'true', '07e34a9943b4d5ae01de3f3db43b04c5', 'data/hosts/2024-01-01.csv', '26 1798630438466 2026-12-30T11:33:58.466873565Z 2377150', 1798630438466, '156184b5a8f34d2393494e52044b9ed3', '{"host_id":"varchar","country":"varchar","day":"date"}', 0, timestamp '2024-01-01 00:00:00.000000', timestamp '2024-01-01 00:00:00.000000'),
('hosts', 1, 2, 'present', boolean 'true', '07e34a9943b4d5ae01de3f3db43b04c5', 'data/hosts/2024-01-04.csv', '21 1798630438466 2026-12-30T11:33:58.466873565Z 2377149', 1798630438466, '4b98057caf1eba04d737a451c80822de', '{"host_id":"varchar","country":"varchar","day":"date"}', 0, timestamp '2024-01-04 00:00:00.000000', timestamp '2024-01-04 00:00:00.000000'),
('hosts', 2, 0, 'present', boolean 'false', '07e34a9943b4d5ae01de3f3db43b04c5', '', 'files day UTC', 0, '', '{"host_id":"int","country":"varchar","day":"date"}', 0, NULL, NULL),
('hosts', 2, 1, 'present', boolean 'false', '07e34a9943b4d5ae01de3f3db43b04c5', 'data/hosts/2024-01-01.csv', '26 1798630438466 2026-12-30T11:33:58.466873565Z 2377150', 1798630438466, '156184b5a8f34d2393494e52044b9ed3', '{"host_id":"varchar","country":"varchar","day":"date"}', 0, timestamp '2024-01-01 00:00:00.000000', timestamp '2024-01-01 00:00:00.000000'),
('hosts', 2, 2, 'present', boolean 'false', '07e34a9943b4d5ae01de3f3db43b04c5', 'data/hosts/2024-01-04.csv', '21 1798630438466 2026-12-30T11:33:58.466873565Z 2377149', 1798630438466, '4b98057caf1eba04d737a451c80822de', '{"host_id":"varchar","country":"varchar","day":"date"}', 0, timestamp '2024-01-04 00:00:00.000000', timestamp '2024-01-04 00:00:00.000000');

CREATE TABLE iceberg.format_2_grainline.ledger (
   sequence bigint,
   run_id varchar,
   recorded_at timestamp(6),
   kind varchar,
   node varchar,
   body varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4
);

INSERT INTO format_2_grainline.ledger VALUES
(1, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'format', '', '2'),
(10, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(100, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.monthly', '{"tests":[{"name":"grain(amount)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-02-01T00:00"]}'),
(101, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false,"map":{"input_shapes":{},"rows":"777de561f578e687","columns":{"country":"e3b0c44298fc1c14","host_id":"e3b0c44298fc1c14","is_current":"e3b0c44298fc1c14","valid_from":"e3b0c44298fc1c14","valid_to":"e3b0c44298fc1c14"},"readings":{}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}'),
(102, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.staged', '{"identity":"staged","published":{"schema":"format_2","table":"staged","form":"VIEW","definition":"4cf8c326121457525bfc68a8","structure":"view with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar] 52f172c4c889b3171edb2a9b","grants":"","edges":[{"input":"source.events","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"c52905d56ff4b8eea4b1d795","assumed":"4f53cda18c2baa0c0354bb5f","has_all_rows":false,"map":{"input_shapes":{},"rows":"484cdfbc975bfea3","columns":{"amount":"cdc1fd56330f82f3","device":"90217bcd398fe1cc","seen_at":"a3268ca8924f9123","user_id":"f7ca7e60cd99b2e4"},"readings":{}}}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(103, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"ba589e201dd8bbb1","columns":{"device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","users":"ee2054359394dd18","users__state":"ee2054359394dd18"},"readings":{"staged":{"always":["device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}'),
(104, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"f31258cf08c17116","columns":{"amount":"c2d9470b3052a7b7","device":"4b8fe61cbefba4d6","ds":"5fe72eb99a5d92f1","seen_at":"87a9c0c9c34d126b","user_id":"44c739d012ed517e"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}'),
(105, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(106, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false,"map":{"input_shapes":{"host_scd2":"1b23f29f3f6bdff6","staged":"25882518af6ed491"},"rows":"023035d6d21b4de7","columns":{"amount":"9e083ea9d8438899","country":"c28a63a90f8ad5d7","device":"b99f212cc4852662","ds":"c9a1d3e9fbbc3fbb","seen_at":"bfea8eb92a800af3","user_id":"29989457fa1d0bfc"},"readings":{"host_scd2":{"always":["country","ds","host_id","is_current","valid_from","valid_to"],"by_column":{}},"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(107, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.retimed', '{"identity":"retimed","published":{"schema":"format_2","table":"retimed","form":"TABLE","definition":"97b9d0656d573ede06e02780","structure":"table with grain []","shape":"[seen_at timestamp, amount int]","grants":"","edges":[{"input":"ref.staged","mode":"COMPARED","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"a04a7b270b7193abd8f345ab","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":true,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"76278e598cf7fd64","columns":{"amount":"607c28857812bc4c","seen_at":"9a80389b63bcc38a"},"readings":{"staged":{"always":["amount","ds","seen_at"],"by_column":{}}}}}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(108, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"retimed":"8e7511383effde8e"},"rows":"12ed9a8b31baa8fc","columns":{"amount":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","n":"06c57dfd491404cc"},"readings":{"retimed":{"always":["amount","ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":[],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-03T00:00","tests":"844f836794c25656f1567679"}'),
(109, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"159acb27fe449306","columns":{"ds":"e3b0c44298fc1c14","mean":"d8673f62e2af3cca","mean__state":"d8673f62e2af3cca","recent":"365ae6150b194f7e","total":"c961c25e01930262","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}'),
(11, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(110, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"83b1e901040f25e1","columns":{"amount":"e3b0c44298fc1c14","device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","seen_at":"e3b0c44298fc1c14","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}'),
(111, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tables', 'ref.__tables', '{"tables":["format_2.by_device","format_2.clean","format_2.daily","format_2.host_changes","format_2.host_scd2","format_2.host_scd3","format_2.host_snapshot","format_2.located","format_2.monthly","format_2.plans","format_2.retimed","format_2.staged","format_2.totals","format_2.visits"]}'),
(112, '20240105_120000_85139a', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"none"}'),
(113, '20240105_120000_85139a', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(114, '20240105_120000_85139a', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.daily', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":2,"definition":"e672a286446e281f840bbf1e","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"5867297471465960702","state":{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}}'),
(115, '20240105_120000_85139a', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":["2024-01-01T00:00/2024-01-03T00:00"],"tests":"none"}'),
(116, '20240105_120000_85139a', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":["2024-01-01T00:00/2024-01-03T00:00"],"tests":"none"}'),
(117, '20240105_120000_85139a', timestamp '2024-01-05 12:00:00.000000', 'version', 'ref.daily', '{"version":"7289324037087189682","state":{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"063daaf09a78857b","columns":{"ds":"73c8fba4b162313f","n":"bdb36422638b6dd8"},"readings":{"staged":{"always":["ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":["2024-01-01T00:00/2024-01-03T00:00"],"tests":"none"}}'),
(118, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'source.accounts', '{"identity":"accounts","built":[],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":"none"}'),
(119, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"159acb27fe449306","columns":{"ds":"e3b0c44298fc1c14","mean":"d8673f62e2af3cca","mean__state":"d8673f62e2af3cca","recent":"365ae6150b194f7e","total":"c961c25e01930262","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}'),
(12, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(120, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"ba589e201dd8bbb1","columns":{"device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","users":"ee2054359394dd18","users__state":"ee2054359394dd18"},"readings":{"staged":{"always":["device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}'),
(121, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"f31258cf08c17116","columns":{"amount":"c2d9470b3052a7b7","device":"4b8fe61cbefba4d6","ds":"5fe72eb99a5d92f1","seen_at":"87a9c0c9c34d126b","user_id":"44c739d012ed517e"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}'),
(122, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"ba589e201dd8bbb1","columns":{"device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","users":"ee2054359394dd18","users__state":"ee2054359394dd18"},"readings":{"staged":{"always":["device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}'),
(123, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.by_device', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":2,"definition":"468451de5e166c9e6234ffac","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"3709156729154144801","state":{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"ba589e201dd8bbb1","columns":{"device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","users":"ee2054359394dd18","users__state":"ee2054359394dd18"},"readings":{"staged":{"always":["device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}}'),
(124, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.by_device', '{"tests":[{"name":"grain(device)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(125, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'version', 'source.accounts', '{"version":"2391375013869624833"}'),
(126, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"159acb27fe449306","columns":{"ds":"e3b0c44298fc1c14","mean":"d8673f62e2af3cca","mean__state":"d8673f62e2af3cca","recent":"365ae6150b194f7e","total":"c961c25e01930262","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}'),
(127, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.totals', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":4,"definition":"2aae49ae043e298f5bc2ff3a","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"2740383189134700577","state":{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"159acb27fe449306","columns":{"ds":"e3b0c44298fc1c14","mean":"d8673f62e2af3cca","mean__state":"d8673f62e2af3cca","recent":"365ae6150b194f7e","total":"c961c25e01930262","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}}'),
(128, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.totals', '{"tests":[{"name":"grain(user_id)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(129, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"f31258cf08c17116","columns":{"amount":"c2d9470b3052a7b7","device":"4b8fe61cbefba4d6","ds":"5fe72eb99a5d92f1","seen_at":"87a9c0c9c34d126b","user_id":"44c739d012ed517e"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}'),
(13, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'source.events', '{"identity":"events","built":[],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(130, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.clean', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":1,"definition":"92c635e62640955fccd0e77b","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"287788664525767437","state":{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"f31258cf08c17116","columns":{"amount":"c2d9470b3052a7b7","device":"4b8fe61cbefba4d6","ds":"5fe72eb99a5d92f1","seen_at":"87a9c0c9c34d126b","user_id":"44c739d012ed517e"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}}'),
(131, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.clean', '{"tests":[{"name":"not_null(device)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(132, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'source.accounts', '{"identity":"accounts","built":[],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(133, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"83b1e901040f25e1","columns":{"amount":"e3b0c44298fc1c14","device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","seen_at":"e3b0c44298fc1c14","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}'),
(134, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"83b1e901040f25e1","columns":{"amount":"e3b0c44298fc1c14","device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","seen_at":"e3b0c44298fc1c14","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}'),
(135, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.visits', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":2,"definition":"ad84b8cedae6e690a2a45beb","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"4590698511313523239","state":{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"staged":"25882518af6ed491"},"rows":"83b1e901040f25e1","columns":{"amount":"e3b0c44298fc1c14","device":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","seen_at":"e3b0c44298fc1c14","user_id":"e3b0c44298fc1c14"},"readings":{"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}}'),
(136, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.visits', '{"tests":[{"name":"grain(user_id, seen_at)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(137, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false,"map":{"input_shapes":{},"rows":"777de561f578e687","columns":{"country":"e3b0c44298fc1c14","host_id":"e3b0c44298fc1c14","is_current":"e3b0c44298fc1c14","valid_from":"e3b0c44298fc1c14","valid_to":"e3b0c44298fc1c14"},"readings":{}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}'),
(138, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}'),
(139, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(14, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(140, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(141, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}'),
(142, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.host_changes', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":2,"definition":"26a6882858ba490831b1c4bc","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"2912898331726487401","state":{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}}'),
(143, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.host_changes', '{"tests":[{"name":"grain(host_id, changed_at)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(144, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false,"map":{"input_shapes":{},"rows":"777de561f578e687","columns":{"country":"e3b0c44298fc1c14","host_id":"e3b0c44298fc1c14","is_current":"e3b0c44298fc1c14","valid_from":"e3b0c44298fc1c14","valid_to":"e3b0c44298fc1c14"},"readings":{}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}'),
(145, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.host_scd2', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":3,"definition":"7808e3837a2cb650b47d50b3","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"6900004108876407490","state":{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false,"map":{"input_shapes":{},"rows":"777de561f578e687","columns":{"country":"e3b0c44298fc1c14","host_id":"e3b0c44298fc1c14","is_current":"e3b0c44298fc1c14","valid_from":"e3b0c44298fc1c14","valid_to":"e3b0c44298fc1c14"},"readings":{}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}}'),
(146, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.host_scd2', '{"tests":[{"name":"grain(host_id, valid_from)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(147, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(148, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.host_snapshot', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":3,"definition":"c28466754bd9ffb0cef072b0","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"2821619231342478261","state":{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}}'),
(149, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.host_snapshot', '{"tests":[{"name":"grain(host_id)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(15, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(150, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(151, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.host_scd3', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":3,"definition":"07e2b3e52de65aaf78eabafb","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"755812951059587045","state":{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}}'),
(152, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.host_scd3', '{"tests":[{"name":"grain(host_id)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(153, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(154, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"retimed":"8e7511383effde8e"},"rows":"12ed9a8b31baa8fc","columns":{"amount":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","n":"06c57dfd491404cc"},"readings":{"retimed":{"always":["amount","ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":["2024-01-01T00:00/2024-02-01T00:00"],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-05T00:00","tests":"844f836794c25656f1567679"}'),
(155, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false,"map":{"input_shapes":{"host_scd2":"1b23f29f3f6bdff6","staged":"25882518af6ed491"},"rows":"023035d6d21b4de7","columns":{"amount":"9e083ea9d8438899","country":"c28a63a90f8ad5d7","device":"b99f212cc4852662","ds":"c9a1d3e9fbbc3fbb","seen_at":"bfea8eb92a800af3","user_id":"29989457fa1d0bfc"},"readings":{"host_scd2":{"always":["country","ds","host_id","is_current","valid_from","valid_to"],"by_column":{}},"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"none"}'),
(156, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(157, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false,"map":{"input_shapes":{"host_scd2":"1b23f29f3f6bdff6","staged":"25882518af6ed491"},"rows":"023035d6d21b4de7","columns":{"amount":"9e083ea9d8438899","country":"c28a63a90f8ad5d7","device":"b99f212cc4852662","ds":"c9a1d3e9fbbc3fbb","seen_at":"bfea8eb92a800af3","user_id":"29989457fa1d0bfc"},"readings":{"host_scd2":{"always":["country","ds","host_id","is_current","valid_from","valid_to"],"by_column":{}},"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(158, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.located', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":2,"definition":"cdaf790fee39ab84a9eb0048","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"1502056357226474228","state":{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false,"map":{"input_shapes":{"host_scd2":"1b23f29f3f6bdff6","staged":"25882518af6ed491"},"rows":"023035d6d21b4de7","columns":{"amount":"9e083ea9d8438899","country":"c28a63a90f8ad5d7","device":"b99f212cc4852662","ds":"c9a1d3e9fbbc3fbb","seen_at":"bfea8eb92a800af3","user_id":"29989457fa1d0bfc"},"readings":{"host_scd2":{"always":["country","ds","host_id","is_current","valid_from","valid_to"],"by_column":{}},"staged":{"always":["amount","device","ds","seen_at","user_id"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}}'),
(159, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"retimed":"8e7511383effde8e"},"rows":"12ed9a8b31baa8fc","columns":{"amount":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","n":"06c57dfd491404cc"},"readings":{"retimed":{"always":["amount","ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":[],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-05T00:00","tests":"844f836794c25656f1567679"}'),
(16, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}'),
(160, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.monthly', '{"ranges":["2024-01-01T00:00/2024-02-01T00:00"],"partitions":1,"rows":4,"definition":"a13ed88690c4ed9eb3c45011","built":["2024-01-01T00:00/2024-02-01T00:00"],"version":"5953807330653014323","state":{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false,"map":{"input_shapes":{"retimed":"8e7511383effde8e"},"rows":"12ed9a8b31baa8fc","columns":{"amount":"e3b0c44298fc1c14","ds":"e3b0c44298fc1c14","n":"06c57dfd491404cc"},"readings":{"retimed":{"always":["amount","ds","seen_at"],"by_column":{}}}}}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":[],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-05T00:00","tests":"844f836794c25656f1567679"}}'),
(161, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.monthly', '{"tests":[{"name":"grain(amount)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-02-01T00:00"]}'),
(162, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":["2024-01-03T00:00/2024-01-05T00:00"],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(163, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(164, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'publish', 'ref.plans', '{"ranges":["2024-01-03T00:00/2024-01-05T00:00"],"partitions":2,"rows":2,"definition":"ab59c90798bc5ce33d6ce52f","built":["2024-01-01T00:00/2024-01-05T00:00"],"version":"4285933413331981884","state":{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-05T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}}'),
(165, '20240105_120000_93deeb', timestamp '2024-01-05 12:00:00.000000', 'tests', 'ref.plans', '{"tests":[{"name":"grain(id, valid_from)","status":"passed"}],"ranges":["2024-01-03T00:00/2024-01-05T00:00"]}'),
(17, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}'),
(18, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(19, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(2, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'source.accounts', '{"identity":"accounts","built":[],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":""}'),
(20, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(21, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(22, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(23, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(24, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}'),
(25, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}'),
(26, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(27, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_changes', '{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}'),
(28, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.host_changes', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"26a6882858ba490831b1c4bc","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"5221027250163806206","state":{"identity":"host_changes","published":{"schema":"format_2","table":"host_changes","form":"PARTITIONED","definition":"26a6882858ba490831b1c4bc","structure":"changes by the day in UTC with grain [host_id]","shape":"[host_id int, changed_at date, change_type varchar, country varchar, country_before varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"8b4b97cb3a41baff24602bca","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"fccb461d244d2b8c55536590"}}'),
(29, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.host_changes', '{"tests":[{"name":"grain(host_id, changed_at)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(3, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'source.hosts', '{"identity":"hosts","built":[],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":""}'),
(30, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(31, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd2', '{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}'),
(32, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.host_scd2', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"7808e3837a2cb650b47d50b3","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"2962288935102096888","state":{"identity":"host_scd2","published":{"schema":"format_2","table":"host_scd2","form":"VERSIONS","definition":"7808e3837a2cb650b47d50b3","structure":"scd2 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"eb1fa53ed1797cfedd4bb0e3","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c7a6737032e2657948d066f"}}'),
(33, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.host_scd2', '{"tests":[{"name":"grain(host_id, valid_from)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(34, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_scd3', '{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(35, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.host_scd3', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"07e2b3e52de65aaf78eabafb","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"7072919100609030220","state":{"identity":"host_scd3","published":{"schema":"format_2","table":"host_scd3","form":"CURRENT","definition":"07e2b3e52de65aaf78eabafb","structure":"scd3 by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, country_original varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"2ab27f218ea11bb797fb2ac0","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}}'),
(36, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.host_scd3', '{"tests":[{"name":"grain(host_id)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(37, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(38, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.staged', '{"identity":"staged","built":[],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":""}'),
(39, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(4, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'source.events', '{"identity":"events","built":[],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":""}'),
(40, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.plans', '{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}'),
(41, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.plans', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":1,"definition":"ab59c90798bc5ce33d6ce52f","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"5368669376049437281","state":{"identity":"plans","published":{"schema":"format_2","table":"plans","form":"VERSIONS","definition":"ab59c90798bc5ce33d6ce52f","structure":"scd2 by the day in UTC with grain [id]","shape":"[id int, plan varchar, valid_from date, valid_to date, is_current boolean]","grants":"","edges":[{"input":"source.accounts","mode":"OBSERVED","back":"0 days","ahead":"0 days","gates":false}],"imprint":{"exact":"2c00cb0c18028dd050d56917","assumed":"1988f0b752fe9274148f4fac","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c60734288ca4babce47f4b5f"}}'),
(42, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.plans', '{"tests":[{"name":"grain(id, valid_from)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(43, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(44, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.staged', '{"identity":"staged","published":{"schema":"format_2","table":"staged","form":"VIEW","definition":"4cf8c326121457525bfc68a8","structure":"view with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar] 52f172c4c889b3171edb2a9b","grants":"","edges":[{"input":"source.events","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"c52905d56ff4b8eea4b1d795","assumed":"4f53cda18c2baa0c0354bb5f","has_all_rows":false}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":""}'),
(45, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.staged', '{"identity":"staged","published":{"schema":"format_2","table":"staged","form":"VIEW","definition":"4cf8c326121457525bfc68a8","structure":"view with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar] 52f172c4c889b3171edb2a9b","grants":"","edges":[{"input":"source.events","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"c52905d56ff4b8eea4b1d795","assumed":"4f53cda18c2baa0c0354bb5f","has_all_rows":false}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(46, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(47, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(48, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(49, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(5, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'version', 'source.accounts', '{"version":"3437847565640567985"}'),
(50, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(51, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(52, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}'),
(53, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}'),
(54, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(55, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(56, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}'),
(57, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.host_snapshot', '{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}'),
(58, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.host_snapshot', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":4,"definition":"c28466754bd9ffb0cef072b0","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"4853006883002863467","state":{"identity":"host_snapshot","published":{"schema":"format_2","table":"host_snapshot","form":"PARTITIONED","definition":"c28466754bd9ffb0cef072b0","structure":"snapshot by the day in UTC with grain [host_id]","shape":"[host_id int, country varchar, ds date]","grants":"","edges":[{"input":"source.hosts","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true,"opening":"2024-01-01T00:00"}],"imprint":{"exact":"5243bd90b111c61f43fa96b6","assumed":"a1e31c54e71ae1321c3d3c2b","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"c0f3ff39682e16bb549ced9f"}}'),
(59, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.host_snapshot', '{"tests":[{"name":"grain(host_id)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(6, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'version', 'source.hosts', '{"version":"7413035972112689098"}'),
(60, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"none"}'),
(61, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}'),
(62, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.by_device', '{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}'),
(63, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.by_device', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"468451de5e166c9e6234ffac","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"6948495137037471886","state":{"identity":"by_device","published":{"schema":"format_2","table":"by_device","form":"PARTITIONED","definition":"468451de5e166c9e6234ffac","structure":"rollup by the day in UTC with grain [device]","shape":"[device varchar, users bigint, users__state varbinary, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"41281f223460442c70a832a9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"6c00f1437c1337d311703dca"}}'),
(64, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.by_device', '{"tests":[{"name":"grain(device)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(65, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.clean', '{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}'),
(66, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.clean', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"92c635e62640955fccd0e77b","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"6491179964097584607","state":{"identity":"clean","published":{"schema":"format_2","table":"clean","form":"PARTITIONED","definition":"92c635e62640955fccd0e77b","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"e3461472655c9a111bffc6d5","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"1db55cac716de1cfda2e9bed"}}'),
(67, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.clean', '{"tests":[{"name":"not_null(device)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(68, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(69, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.daily', '{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(7, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'source.accounts', '{"identity":"accounts","built":[],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(70, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.daily', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"e672a286446e281f840bbf1e","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"2628923867922994157","state":{"identity":"daily","published":{"schema":"format_2","table":"daily","form":"PARTITIONED","definition":"e672a286446e281f840bbf1e","structure":"incremental by the day in UTC with grain []","shape":"[n bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 day","ahead":"0 days","gates":true}],"imprint":{"exact":"17a18a8a4118057ae75bd94f","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}}'),
(71, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(72, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.retimed', '{"identity":"retimed","built":[],"stale":["0001-01-01T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":""}'),
(73, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(74, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.retimed', '{"identity":"retimed","published":{"schema":"format_2","table":"retimed","form":"TABLE","definition":"97b9d0656d573ede06e02780","structure":"table with grain []","shape":"[seen_at timestamp, amount int]","grants":"","edges":[{"input":"ref.staged","mode":"COMPARED","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"a04a7b270b7193abd8f345ab","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":true}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":["9000-12-31T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":"none"}'),
(75, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.retimed', '{"ranges":["0001-01-01T00:00/9001-01-01T00:00"],"partitions":1,"rows":4,"definition":"97b9d0656d573ede06e02780","built":["0001-01-01T00:00/9001-01-01T00:00"],"version":"1191239595500936881","state":{"identity":"retimed","published":{"schema":"format_2","table":"retimed","form":"TABLE","definition":"97b9d0656d573ede06e02780","structure":"table with grain []","shape":"[seen_at timestamp, amount int]","grants":"","edges":[{"input":"ref.staged","mode":"COMPARED","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"a04a7b270b7193abd8f345ab","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":true}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":["9000-12-31T00:00/9001-01-01T00:00"],"failed":[],"expired":[],"tests":"none"}}'),
(76, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(77, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(78, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(79, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}'),
(8, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'version', 'source.events', '{"version":"5714221513386862049"}'),
(80, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(81, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}'),
(82, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.retimed', '{"identity":"retimed","published":{"schema":"format_2","table":"retimed","form":"TABLE","definition":"97b9d0656d573ede06e02780","structure":"table with grain []","shape":"[seen_at timestamp, amount int]","grants":"","edges":[{"input":"ref.staged","mode":"COMPARED","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"a04a7b270b7193abd8f345ab","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":true}},"built":["0001-01-01T00:00/9001-01-01T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(83, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"none"}'),
(84, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}'),
(85, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(86, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.located', '{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(87, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.located', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"cdaf790fee39ab84a9eb0048","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"9121159507532675357","state":{"identity":"located","published":{"schema":"format_2","table":"located","form":"PARTITIONED","definition":"cdaf790fee39ab84a9eb0048","structure":"incremental by the day in UTC with grain []","shape":"[user_id int, seen_at timestamp, amount int, device varchar, country varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true},{"input":"ref.host_scd2","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"dc3253c2fa20cccc18cb1cde","assumed":"bc6e8c0212ad8e924e074085","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"none"}}'),
(88, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}]},"built":[],"stale":[],"failed":[],"expired":[],"tests":""}'),
(89, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.totals', '{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}'),
(9, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'source.hosts', '{"identity":"hosts","built":[],"stale":[],"failed":[],"expired":[],"tests":"none"}'),
(90, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.totals', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"2aae49ae043e298f5bc2ff3a","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"7340094570995267663","state":{"identity":"totals","published":{"schema":"format_2","table":"totals","form":"PARTITIONED","definition":"2aae49ae043e298f5bc2ff3a","structure":"cumulative by the day in UTC with grain [user_id]","shape":"[user_id int, total bigint, mean double, mean__state row(sum bigint, count bigint), recent bigint, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"2 days","ahead":"0 days","gates":true}],"imprint":{"exact":"16e63e7c0fbbe4dfa07f3243","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"32907268f7786312a8e18754"}}'),
(91, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.totals', '{"tests":[{"name":"grain(user_id)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(92, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":[],"stale":[],"failed":[],"expired":[],"tests":"844f836794c25656f1567679"}'),
(93, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":["2024-01-01T00:00/2024-01-03T00:00"],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}'),
(94, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.visits', '{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}'),
(95, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.visits', '{"ranges":["2024-01-01T00:00/2024-01-03T00:00"],"partitions":2,"rows":2,"definition":"ad84b8cedae6e690a2a45beb","built":["2024-01-01T00:00/2024-01-03T00:00"],"version":"1777822251164253981","state":{"identity":"visits","published":{"schema":"format_2","table":"visits","form":"PARTITIONED","definition":"ad84b8cedae6e690a2a45beb","structure":"deduped by the day in UTC with grain [user_id]","shape":"[user_id int, seen_at timestamp, amount int, device varchar, ds date]","grants":"","edges":[{"input":"ref.staged","mode":"WINDOW","back":"1 hour","ahead":"0 days","gates":true}],"imprint":{"exact":"dbe6d904f7f1d6492f9705c9","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-01-03T00:00"],"stale":[],"failed":[],"expired":[],"tests":"b9f44802b8fab9523dec0ef1"}}'),
(96, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'tests', 'ref.visits', '{"tests":[{"name":"grain(user_id, seen_at)","status":"passed"}],"ranges":["2024-01-01T00:00/2024-01-03T00:00"]}'),
(97, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":["2024-01-01T00:00/2024-02-01T00:00"],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-03T00:00","tests":"844f836794c25656f1567679"}'),
(98, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'state', 'ref.monthly', '{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":[],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-03T00:00","tests":"844f836794c25656f1567679"}'),
(99, '20240103_120000_d8f8be', timestamp '2024-01-03 12:00:00.000000', 'publish', 'ref.monthly', '{"ranges":["2024-01-01T00:00/2024-02-01T00:00"],"partitions":1,"rows":2,"definition":"a13ed88690c4ed9eb3c45011","built":["2024-01-01T00:00/2024-02-01T00:00"],"version":"5463941518327274736","state":{"identity":"monthly","published":{"schema":"format_2","table":"monthly","form":"PARTITIONED","definition":"a13ed88690c4ed9eb3c45011","structure":"reduced by the month in UTC with grain [amount]","shape":"[amount int, n array(bigint), ds date]","grants":"","edges":[{"input":"ref.retimed","mode":"WINDOW","back":"0 days","ahead":"0 days","gates":true}],"imprint":{"exact":"ac7a4b2ee5185d5c475914f7","assumed":"b96ae3713bbbdee7f492814d","has_all_rows":false}},"built":["2024-01-01T00:00/2024-02-01T00:00"],"stale":[],"failed":[],"expired":[],"open":"2024-01-01T00:00/2024-01-03T00:00","tests":"844f836794c25656f1567679"}}');

CREATE TABLE iceberg.format_2_grainline.observed_model_plans (
   id integer,
   plan varchar,
   ds date,
   __period varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['year(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2_grainline.observed_model_plans VALUES
(1, 'free', date '2024-01-02', 'day 2024-01-02T00:00'),
(1, 'gold', date '2024-01-04', 'day 2024-01-04T00:00');

CREATE SCHEMA format_2;

CREATE TABLE iceberg.format_2.by_device (
   device varchar,
   users bigint,
   users__state varbinary,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.by_device VALUES
('ios', 1, X'020C010080034400', date '2024-01-02'),
('web', 1, X'020C010080034400', date '2024-01-01'),
('web', 1, X'020C010080034400', date '2024-01-04'),
(NULL, 1, X'020C0100802008DE', date '2024-01-03');

CREATE TABLE iceberg.format_2.clean (
   user_id integer,
   seen_at timestamp(6),
   amount integer,
   device varchar,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.clean VALUES
(1, timestamp '2024-01-01 09:00:00.000000', 10, 'web', date '2024-01-01'),
(1, timestamp '2024-01-02 09:00:00.000000', 5, 'ios', date '2024-01-02'),
(1, timestamp '2024-01-04 09:00:00.000000', 1, 'web', date '2024-01-04');

CREATE TABLE iceberg.format_2.clean__rejects (
   user_id integer,
   seen_at timestamp(6),
   amount integer,
   device varchar,
   ds date,
   failed_tests varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.clean__rejects VALUES
(2, timestamp '2024-01-03 09:00:00.000000', 7, NULL, date '2024-01-03', 'not_null(device)');

CREATE TABLE iceberg.format_2.daily (
   n bigint,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.daily VALUES
(2, date '2024-01-03'),
(2, date '2024-01-04');

CREATE TABLE iceberg.format_2.events__rejects (
   file varchar,
   line bigint,
   column varchar,
   value varchar,
   reason varchar,
   raw varchar
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4
);

INSERT INTO format_2.events__rejects VALUES
('data/events/a.csv', 5, 'amount', 'unreadable', 'the value is not a number; correct it; if it stands for no value, list it in csv: {null_values: [...]}', '2,2024-01-03 10:00:00,unreadable,web');

CREATE TABLE iceberg.format_2.host_changes (
   host_id integer,
   changed_at date,
   change_type varchar,
   country varchar,
   country_before varchar,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.host_changes VALUES
(1, date '2024-01-01', 'insert', 'BR', NULL, date '2024-01-01'),
(1, date '2024-01-04', 'update', 'PT', 'BR', date '2024-01-04'),
(2, date '2024-01-01', 'insert', 'US', NULL, date '2024-01-01'),
(2, date '2024-01-04', 'delete', NULL, 'US', date '2024-01-04');

CREATE TABLE iceberg.format_2.host_scd2 (
   host_id integer,
   country varchar,
   valid_from date,
   valid_to date,
   is_current boolean
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(valid_to)'],
   sorted_by = ARRAY['valid_to ASC NULLS LAST']
);

INSERT INTO format_2.host_scd2 VALUES
(1, 'BR', date '2024-01-01', date '2024-01-04', boolean 'false'),
(1, 'PT', date '2024-01-04', date '9999-12-31', boolean 'true'),
(2, 'US', date '2024-01-01', date '2024-01-04', boolean 'false');

CREATE TABLE iceberg.format_2.host_scd3__history (
   host_id integer,
   country varchar,
   country_original varchar,
   valid_from date,
   valid_to date,
   is_current boolean
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(valid_to)'],
   sorted_by = ARRAY['valid_to ASC NULLS LAST']
);

INSERT INTO format_2.host_scd3__history VALUES
(1, 'BR', 'BR', date '2024-01-01', date '2024-01-04', boolean 'false'),
(1, 'PT', 'BR', date '2024-01-04', date '9999-12-31', boolean 'true'),
(2, 'US', 'US', date '2024-01-01', date '2024-01-04', boolean 'false');

CREATE TABLE iceberg.format_2.host_snapshot (
   host_id integer,
   country varchar,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.host_snapshot VALUES
(1, 'BR', date '2024-01-01'),
(1, 'BR', date '2024-01-02'),
(1, 'BR', date '2024-01-03'),
(1, 'PT', date '2024-01-04'),
(2, 'US', date '2024-01-01'),
(2, 'US', date '2024-01-02'),
(2, 'US', date '2024-01-03');

CREATE TABLE iceberg.format_2.located (
   user_id integer,
   seen_at timestamp(6),
   amount integer,
   device varchar,
   country varchar,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.located VALUES
(1, timestamp '2024-01-01 09:00:00.000000', 10, 'web', 'BR', date '2024-01-01'),
(1, timestamp '2024-01-02 09:00:00.000000', 5, 'ios', 'BR', date '2024-01-02'),
(1, timestamp '2024-01-04 09:00:00.000000', 1, 'web', 'PT', date '2024-01-04'),
(2, timestamp '2024-01-03 09:00:00.000000', 7, NULL, 'US', date '2024-01-03');

CREATE TABLE iceberg.format_2.monthly (
   amount integer,
   n array(bigint),
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['year(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.monthly VALUES
(1, ARRAY[0, 0, 0, 1], date '2024-01-01'),
(10, ARRAY[1, 0, 0, 0], date '2024-01-01'),
(5, ARRAY[0, 1, 0, 0], date '2024-01-01'),
(7, ARRAY[0, 0, 1, 0], date '2024-01-01');

CREATE TABLE iceberg.format_2.plans (
   id integer,
   plan varchar,
   valid_from date,
   valid_to date,
   is_current boolean
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(valid_to)'],
   sorted_by = ARRAY['valid_to ASC NULLS LAST']
);

INSERT INTO format_2.plans VALUES
(1, 'free', date '2024-01-02', date '2024-01-04', boolean 'false'),
(1, 'gold', date '2024-01-04', date '9999-12-31', boolean 'true');

CREATE TABLE iceberg.format_2.retimed (
   seen_at timestamp(6),
   amount integer
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4
);

INSERT INTO format_2.retimed VALUES
(timestamp '2024-01-01 09:00:00.000000', 10),
(timestamp '2024-01-02 09:00:00.000000', 5),
(timestamp '2024-01-03 09:00:00.000000', 7),
(timestamp '2024-01-04 09:00:00.000000', 1);

CREATE TABLE iceberg.format_2.totals (
   user_id integer,
   total bigint,
   mean double,
   mean__state ROW(sum bigint, count bigint),
   recent bigint,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.totals VALUES
(1, 10, double '1.0E1', ROW(10, 1), 1, date '2024-01-01'),
(1, 15, double '7.5E0', ROW(15, 2), 3, date '2024-01-02'),
(1, 15, double '7.5E0', ROW(15, 2), 6, date '2024-01-03'),
(1, 16, double '5.333333333333333E0', ROW(16, 3), 5, date '2024-01-04'),
(2, 7, double '7.0E0', ROW(7, 1), 1, date '2024-01-03'),
(2, 7, double '7.0E0', ROW(7, 1), 2, date '2024-01-04');

CREATE TABLE iceberg.format_2.visits (
   user_id integer,
   seen_at timestamp(6),
   amount integer,
   device varchar,
   ds date
)
WITH (
   format = 'PARQUET',
   format_version = 2,
   max_commit_retry = 4,
   partitioning = ARRAY['month(ds)'],
   sorted_by = ARRAY['ds ASC NULLS LAST']
);

INSERT INTO format_2.visits VALUES
(1, timestamp '2024-01-01 09:00:00.000000', 10, 'web', date '2024-01-01'),
(1, timestamp '2024-01-02 09:00:00.000000', 5, 'ios', date '2024-01-02'),
(1, timestamp '2024-01-04 09:00:00.000000', 1, 'web', date '2024-01-04'),
(2, timestamp '2024-01-03 09:00:00.000000', 7, NULL, date '2024-01-03');

CREATE VIEW iceberg.format_2.host_scd3 SECURITY DEFINER AS
SELECT
  "host_id"
, "country"
, "country_original"
FROM
  "format_2"."host_scd3__history" versions
WHERE is_current;

CREATE VIEW iceberg.format_2.staged SECURITY DEFINER AS
SELECT *
FROM
  (
   SELECT input.*
   FROM
     (
      SELECT *
      FROM
        (
         SELECT
           "user_id"
         , "seen_at"
         , "amount"
         , "device"
         FROM
           "format_2_grainline"."import_source_events"
         WHERE ("__reason" IS NULL)
      )  "events"
      WHERE ("seen_at" >= TIMESTAMP '2024-01-01 00:00:00')
   )  input
)  "events"
WHERE (amount > 0);

