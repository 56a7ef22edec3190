--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: eventcore_index(text, text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.eventcore_index(id text, new_summary text, new_tags text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
        old_tags text[] := coalesce((SELECT tags FROM eventcore_summaries WHERE game = id), '{}');
        missing text[] := new_tags;
        one text;
    BEGIN
        IF new_tags = '{}' THEN
            DELETE FROM eventcore_summaries WHERE game = id;
        ELSE
            INSERT INTO eventcore_summaries VALUES (id, new_summary, new_tags)
                ON CONFLICT (game) DO UPDATE SET summary = new_summary, tags = new_tags;
        END IF;
        FOREACH one IN ARRAY old_tags LOOP
            IF array_position(new_tags, one) IS NULL THEN
                DELETE FROM eventcore_tags WHERE tag = one AND game = id;
            ELSE
                missing := array_remove(missing, one);
            END IF;
        END LOOP;
        FOREACH one IN ARRAY missing LOOP
            INSERT INTO eventcore_tags VALUES (one, id) ON CONFLICT DO NOTHING;
        END LOOP;
    END $$;


--
-- Name: eventcore_write(text, text, bigint, text[], text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.eventcore_write(id text, previous text, start bigint, lines text[], summary text, tags text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
    DECLARE
        lines_table text := 'eventcore_lines'::regclass::oid;
        last_line text;
        shifted_by bigint;
        first bigint;
    BEGIN
        -- A restored dump shows at the first write of a session, or at its first to the new table.
        IF current_setting('eventcore.checked', true) IS DISTINCT FROM lines_table THEN
            IF ((SELECT coalesce(max(position), 0) FROM (
    SELECT max(position) AS position FROM eventcore_lines WHERE n >= 0
    UNION ALL SELECT max(position) FROM eventcore_deletions) AS ends) >> 20) >=
    txid_snapshot_xmax(txid_current_snapshot()) + (SELECT shift FROM eventcore_schema) THEN
                LOCK eventcore_lines IN EXCLUSIVE MODE;
                UPDATE eventcore_schema SET shift = greatest(0, ((SELECT coalesce(max(position), 0) FROM (
    SELECT max(position) AS position FROM eventcore_lines WHERE n >= 0
    UNION ALL SELECT max(position) FROM eventcore_deletions) AS ends) >> 20) + 1 - txid_current()) WHERE ((SELECT coalesce(max(position), 0) FROM (
    SELECT max(position) AS position FROM eventcore_lines WHERE n >= 0
    UNION ALL SELECT max(position) FROM eventcore_deletions) AS ends) >> 20) >=
    txid_snapshot_xmax(txid_current_snapshot()) + (SELECT shift FROM eventcore_schema);
            END IF;
            PERFORM set_config('eventcore.checked', lines_table, false);
        END IF;
        LOCK eventcore_lines IN ROW EXCLUSIVE MODE;
        PERFORM pg_advisory_xact_lock(hashtext('eventcore_lines'), hashtext(id));
        SELECT (SELECT line FROM eventcore_lines WHERE game = id ORDER BY n DESC LIMIT 1), shift
            INTO last_line, shifted_by FROM eventcore_schema;
        IF last_line IS DISTINCT FROM previous THEN
            RETURN false;
        END IF;
        first := (txid_current() + shifted_by) << 20;
        IF previous IS NOT NULL AND start = -1 THEN
            DELETE FROM eventcore_lines WHERE game = id;
            INSERT INTO eventcore_deletions VALUES (first, id);
        END IF;
        INSERT INTO eventcore_lines (game, n, line, position)
            SELECT id, start + k - 1, line, first + k FROM unnest(lines) WITH ORDINALITY AS new (line, k);
        PERFORM eventcore_index(id, summary, tags);
        RETURN true;
    END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: eventcore_deletions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_deletions (
    "position" bigint NOT NULL,
    game text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: eventcore_lines; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_lines (
    game text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL,
    line text NOT NULL,
    "position" bigint NOT NULL
);


--
-- Name: eventcore_schema; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_schema (
    version integer NOT NULL,
    shift bigint DEFAULT 0 NOT NULL
);

ALTER TABLE ONLY public.eventcore_schema REPLICA IDENTITY FULL;


--
-- Name: eventcore_summaries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_summaries (
    game text NOT NULL COLLATE pg_catalog."C",
    summary text NOT NULL,
    tags text[] NOT NULL
)
WITH (fillfactor='80');


--
-- Name: eventcore_tags; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_tags (
    tag text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL COLLATE pg_catalog."C"
);


--
-- Data for Name: eventcore_deletions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_deletions ("position", game) FROM stdin;
765460480	gone
\.


--
-- Data for Name: eventcore_lines; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_lines (game, n, line, "position") FROM stdin;
signed	-1	{"format":"eventcore/1","game":"peng","revision":1,"players":["Red","Blue","Green","Yellow"],"options":{"idle_pop":"allowed","leftover":"all_or_none","pop_without_balloon":"allowed","refill":"stays"},"components":{"board":{"paths":[["start","1","2","3","4","5","6","7","8","9","10","11","12","13","14","15","16","17","18","19","20","21","22","23","24","25","26","27","28","29","finish"],["8","s1","s2","s3","s4","17"]],"stations":["start","12","21"]},"cards":{"1":4,"2":4,"3":4,"4":4,"5":4,"6":4,"pop":8,"refill1":2,"refill2":2,"refill3":2,"refill4":2}},"seed":"golden signed","commitment":"2512643732419a82e88f385fe74b337b1db5ad2949077159440e630bced95902","entropy":[],"meta":{"event":"Club final"},"position":[{"fact":"discard pile","value":["1","pop"]},{"seat":0,"fact":"space","value":"4"},{"seat":1,"fact":"balloon","value":false},{"seat":1,"fact":"space","value":"7"}],"keys":[{"name":"Red","key":"bdad8cf204674cc44569896481ec0a1de4d858b674462fd285a14380c8afbc6e"},{"name":"Blue","key":"3245eb0cb6d9ea062294501131b807fc7f0450cf337b3e615073d7ee05fdca26"},{"name":"Yellow","key":"f334800d51c9674c2808325785e5c78c7afffc70ebb4377c56ea7ea12ee63dbe"},{"name":"Judge","key":"8d5d4b9ea4ffd021eeb9d9b6daa09d88b34738e9af12a9346c7ef307b0d1adde"}],"hash":"28791958d22a7e45fb00140955923818aa721a5aef34d8a72052e4aeeb57fda3"}	763363329
signed	0	{"n":0,"events":[{"type":"dealt","seat":0,"card":"2"},{"type":"dealt","seat":0,"card":"2"},{"type":"dealt","seat":0,"card":"pop"},{"type":"dealt","seat":1,"card":"6"},{"type":"dealt","seat":1,"card":"4"},{"type":"dealt","seat":1,"card":"pop"},{"type":"dealt","seat":2,"card":"refill4"},{"type":"dealt","seat":2,"card":"3"},{"type":"dealt","seat":2,"card":"4"},{"type":"dealt","seat":3,"card":"pop"},{"type":"dealt","seat":3,"card":"5"},{"type":"dealt","seat":3,"card":"pop"}],"hash":"2cd542fa130ed9f898736a0646c31f7e87b63e4f78200b5f0a951937fad02520"}	763363330
signed	1	{"n":1,"seat":0,"move":{"type":"pop","target":null},"events":[{"type":"popped_nobody","seat":0},{"type":"drew","seat":0,"card":"3"}],"signature":"ffd8db1239e7ec5b1b4ca725cdadb977cffdb1156d490b535a67b048bdf12d1c4a3e88284d46f5f1e3bf1288469378d1cd582665caa4a9a98f6419f6bde0d806","hash":"2bdd5415ef592de95426cb7c20091ae4809cce67fac027379b5e030c036b0cea"}	763363331
signed	2	{"n":2,"seat":1,"move":{"type":"walk","card":"6","to":"1"},"events":[{"type":"walked_back","seat":1,"card":"6","to":"1"},{"type":"drew","seat":1,"card":"6"}],"signature":"8c4ac89a3263e5c444655f3082bdf01759216b77902331d43f1b1c593ad5c15b79125485515706ee0f9d793bf52fb9add7e19bf99c765ab5f79f8a6da5718a02","hash":"bcf9cf5f2efe68540419a841c96f557ff56864dfd89625066c1d14f852873406"}	763363332
signed	3	{"n":3,"seat":2,"move":{"type":"walk","card":"3","to":"3"},"events":[{"type":"advanced","seat":2,"card":"3","to":"3"},{"type":"drew","seat":2,"card":"5"}],"hash":"659272ad26e94c4f7e106e07fd9ff078c594ca44df41899311267b855d4b9541"}	763363333
late	-1	{"format":"eventcore/1","game":"talent-show","revision":1,"players":["Red","Blue","Green"],"options":{"board":"snoopy","coin_cap":"after_spending","draw":"each_round","icons":"once","lead":"before_move","olaf_seat":"second","revealed_trash":"removed","tied_lead":"nobody"},"components":{"bonuses":{"10":{"coins":0,"remove":true},"15":{"coins":3,"remove":false},"20":{"coins":0,"remove":true},"25":{"coins":3,"remove":false},"30":{"coins":0,"remove":true},"35":{"coins":4,"remove":false},"40":{"coins":5,"remove":false},"5":{"coins":2,"remove":false}},"cards":{"1":{"ability":null,"copies":null,"cost":null,"value":1},"1+":{"ability":"reveal","copies":5,"cost":4,"value":1},"2":{"ability":null,"copies":null,"cost":null,"value":2},"20":{"ability":"trash","copies":2,"cost":20,"value":20},"3":{"ability":null,"copies":null,"cost":null,"value":3},"4":{"ability":null,"copies":null,"cost":null,"value":4},"5":{"ability":null,"copies":null,"cost":null,"value":5},"6":{"ability":null,"copies":6,"cost":6,"value":6},"7":{"ability":null,"copies":6,"cost":9,"value":7},"8":{"ability":null,"copies":5,"cost":12,"value":8},"9":{"ability":"trash","copies":5,"cost":7,"value":9}},"olaf":["1+","6","7","8","9"],"starting":["1","2","3","4","5"]},"seed":"golden late 5","commitment":"94b05db9ce7d3d4f324bdbccb2d4919ee38c47793b06a74b773500d921f6b12f","entropy":[],"meta":{},"position":[{"seat":0,"fact":"coins","value":9},{"seat":0,"fact":"deck","value":["1","4","5"]},{"seat":0,"fact":"discard","value":[]},{"seat":0,"fact":"hand","value":["2","3","9"]},{"seat":0,"fact":"icons","value":"5"},{"seat":0,"fact":"points","value":9},{"seat":1,"fact":"coins","value":6},{"seat":1,"fact":"deck","value":["1","2","3","4","5"]},{"seat":1,"fact":"discard","value":[]},{"seat":1,"fact":"points","value":4},{"seat":2,"fact":"deck","value":["1","2","3","4","5"]},{"seat":2,"fact":"discard","value":[]},{"seat":2,"fact":"points","value":3}],"hash":"ab58aace3a1772e7aac733f4ed48349326a61702174bae466342c874cb5aefd4"}	764411905
late	0	{"n":0,"events":[{"type":"dealt","seat":1,"card":"4"},{"type":"dealt","seat":1,"card":"1"},{"type":"dealt","seat":1,"card":"2"},{"type":"dealt","seat":2,"card":"1"},{"type":"dealt","seat":2,"card":"5"},{"type":"dealt","seat":2,"card":"4"}],"hash":"0d48f3f624271c0b88f319ad628543436b07faa3c1eeef558791951f55f126c9"}	764411906
late	1	{"n":1,"seat":0,"move":{"type":"perform","card":"9"},"events":[{"type":"performed","seat":0,"card":"9"},{"type":"asked","seat":1,"to":"perform"}],"hash":"2557c69707c5cb6dcbbc3225c7c34be07e9167d7df93d29d022ba4cb59a4b183"}	764411907
late	2	{"n":2,"seat":1,"move":{"type":"perform","card":"2"},"events":[{"type":"performed","seat":1,"card":"2"},{"type":"asked","seat":2,"to":"perform"}],"hash":"b5bb21aadb13a2c9ee6bb20048ceeda5b82c0b2139d1d17778169e6b23b7dc87"}	764411908
signed	4	{"n":4,"seat":3,"move":{"type":"pop","target":0},"events":[{"type":"popped","seat":3,"target":0},{"type":"drew","seat":3,"card":"refill3"}],"signature":"13c3262169dd47fa4d0d1da242b658f123b5b1a01c1f1c7e1b42684e80b3d27aeed458eaa9b6295f51cc79cc2fc36aab222bf7bfab47da28aee584d5011b1e07","hash":"ebd5a93399128b8cf380062662af0cfe4649c1f1894fe8447773261669fffe01"}	766509057
signed	5	{"n":5,"seat":0,"move":{"type":"walk","card":"3","to":"1"},"events":[{"type":"walked_back","seat":0,"card":"3","to":"1"},{"type":"drew","seat":0,"card":"1"}],"signature":"8b702f77be5fdb05389cffed15e6f10f31d8dac7f87fbbd3e058391a2af555abd565a2e3112afb5e147640c000867c245d75913762319de0315f4b25a7f86305","hash":"2c1d229575f5846780aa517db1d2032666d9e8acbf7ef142eb927623e54cc3e9"}	767557633
signed	6	{"n":6,"seat":1,"move":{"type":"walk","card":"4","to":"start"},"events":[{"type":"returned","seat":1,"card":"4","to":"start"},{"type":"drew","seat":1,"card":"pop"}],"time":"2026-03-14T19:02:00Z","by":"clock","hash":"636bfb7a847ce9b1b1840ab818022ab43d3b98de4e929b60c7ad8820ecb2f9d9"}	768606209
signed	7	{"n":7,"seat":2,"move":{"type":"walk","card":"4","to":"7"},"events":[{"type":"advanced","seat":2,"card":"4","to":"7"},{"type":"drew","seat":2,"card":"3"}],"request_id":"r7","by":"Judge","signature":"af9db346b0f6a014084e77cee74d70a47352a14ee92e4c670eb3af75b3678f2caad054e5dc5a36a53c43cf4d04aba172bb6ae4938a01a9d7b15c0e15a6bf2f05","hash":"3d277a9e813b907b3baf30858988dcefc64d1be4bb07260ee4a8053c1e45c48f"}	769654785
signed	8	{"n":8,"ruling":{"type":"set","seat":0,"facts":{"space":"2","balloon":true},"by":"Judge","reason":"The hedgehog was knocked over"},"events":[],"signature":"4e1f5db0ebe0bcc4cdcc1baec80e01a4ee19742fcbe2e08e16728a02540800bbe0bd3223489e3065b966250b94d605861f464b567d570c30c69c8c73ddd58b03","hash":"cba843ce22a77d5f09f6517025cad7c65cc08bf88e56a8b1e67f4997b7595188"}	770703361
signed	9	{"n":9,"seat":3,"leaves":true,"events":[{"type":"left","seat":3}],"signature":"3d019063b408d3983c75cddf753c528652ab445c6f9773bd6c1235f79acd0cc8d83c9b42f6a037e42c6a527c0985118b3c336f81e10b2e0372999ff6a2b2e302","hash":"e690bfbd8e30129dc49b3d2c08716e0ad7b4deeee6747d2982a9fd6993cc981d"}	771751937
signed	10	{"n":10,"seat":0,"move":{"type":"walk","card":"1","to":"3"},"events":[{"type":"advanced","seat":0,"card":"1","to":"3"},{"type":"drew","seat":0,"card":"pop"}],"signature":"0b937987b10a094f365b70448b4c354b6388ae7de3f8c2293ed1197be74f7e03a792b524b70b70719cdf608afb50e8820dd457da3eba53f70865e18063741e0f","hash":"9ff66865d6b3aea784dbca932e01760989507b8d5b462b6e8d0adb1983599a68"}	772800513
signed	11	{"n":11,"seat":1,"move":{"type":"pop","target":2},"events":[{"type":"popped","seat":1,"target":2},{"type":"drew","seat":1,"card":"3"}],"signature":"e318d363a544492aedffa3e84e95949e1d1b8b1ae147950bc40cc7b53025da99bd4c1047b865fddfa93cc120b6f52e22e186bfb3e0b17c66801421786fe30c0d","hash":"b00b46a31215452294f88b34581cf2454e6868ebe11e2ee04353728c13215d7e"}	773849089
signed	12	{"n":12,"seat":2,"move":{"type":"walk","card":"3","to":"4"},"events":[{"type":"walked_back","seat":2,"card":"3","to":"4"},{"type":"drew","seat":2,"card":"2"}],"hash":"c4a9ac756c39dcdc4a2c593d811d37ba471935804b5a413fbe99b6f397c57229"}	774897665
signed	13	{"n":13,"seat":0,"move":{"type":"pop","target":null},"events":[{"type":"popped_nobody","seat":0},{"type":"drew","seat":0,"card":"1"}],"signature":"c009670f6f5a44937230f4da99d94a5ad07d187c9d00f4f9979d322700e1caf974f9596c6bf0373cc01dce0bc2c2d4a6c51d7147d9a95923ea9beee338a34205","hash":"c7ca760d29336378b28745a8db4256d54131abc35d167cf2d4471b355de01b0c"}	775946241
signed	14	{"n":14,"ruling":{"type":"award","winners":[0,2],"by":"Judge","reason":"Time was up"},"events":[],"signature":"097117594cd90b9cd4f934cbf53832ceba1c1a419bc0f4a3dc1603ab72a8cabd4a37a0772ae66b4e81d4b91f9cf5afa2c93a9090f32283dc88f96830e421f105","hash":"4e7e33bd20ccda259038e37a9faf2794cdc9001bbce4dfdf725cf3dcf85078be"}	776994817
noted	-1	{"format":"eventcore/1","game":"peng","revision":1,"players":["Red","Blue","Green"],"options":{"idle_pop":"allowed","leftover":"all_or_none","pop_without_balloon":"allowed","refill":"stays"},"components":{"board":{"paths":[["start","1","2","3","4","5","6","7","8","9","10","11","12","13","14","15","16","17","18","19","20","21","22","23","24","25","26","27","28","29","finish"],["8","s1","s2","s3","s4","17"]],"stations":["start","12","21"]},"cards":{"1":4,"2":4,"3":4,"4":4,"5":4,"6":4,"pop":8,"refill1":2,"refill2":2,"refill3":2,"refill4":2}},"seed":null,"commitment":null,"entropy":[],"meta":{"date":"2026-03-14","title":"Club night, table 2"},"hash":"247b44c8460a63afdf819de913a2bebab950d6611c20c6107ffe5b4d5edcadf8"}	778043393
noted	0	{"n":0,"events":[{"type":"dealt","seat":0,"card":null},{"type":"dealt","seat":0,"card":null},{"type":"dealt","seat":0,"card":null},{"type":"dealt","seat":1,"card":null},{"type":"dealt","seat":1,"card":null},{"type":"dealt","seat":1,"card":null},{"type":"dealt","seat":2,"card":null},{"type":"dealt","seat":2,"card":null},{"type":"dealt","seat":2,"card":null}],"hash":"34eecf7118acecab98f37ee21bc015f077e005e80c50c14da89f90ccb4fa6d1a"}	778043394
noted	1	{"n":1,"seat":0,"move":{"type":"walk","card":"3","to":"3"},"events":[{"type":"advanced","seat":0,"card":"3","to":"3"},{"type":"drew","seat":0,"card":"6"}],"time":"19:02","hash":"36441eec46577cb013beabf8a02a02fa94fc8f0bcae723a4babbf708ae3c8939"}	778043395
noted	2	{"n":2,"seat":1,"move":{"type":"pop","target":0},"as_noted":{"move":"?","outcomes":[],"assumed":true},"events":[{"type":"popped","seat":1,"target":0},{"type":"drew","seat":1,"card":null}],"time":"19:03","hash":"9fba1efd28ff607a04f43ed47f480d6d76a2696fc580da8e5b296e75849a05ab"}	778043396
noted	3	{"n":3,"seat":2,"move":{"type":"walk","card":"2","to":"2"},"events":[{"type":"advanced","seat":2,"card":"2","to":"2"},{"type":"drew","seat":2,"card":null}],"hash":"1b3fafe6fe8fb3cf7ed4c7d4f2a24461d0b329c8701e79bc4278525cda1554d9"}	778043397
noted	4	{"n":4,"seat":0,"move":{"type":"walk","card":"2","to":"1"},"events":[{"type":"walked_back","seat":0,"card":"2","to":"1"},{"type":"drew","seat":0,"card":null}],"hash":"e24006807b57dc637a761a03e4ef9dbc2831c5bd699f52efcd4135acd29787f1"}	778043398
noted	5	{"n":5,"seat":1,"move":{"type":"walk","card":"5","to":"5"},"events":[{"type":"advanced","seat":1,"card":"5","to":"5"},{"type":"drew","seat":1,"card":null}],"hash":"5d0f96a9a6fbafc7a676bc4437872d8d41fae32b51d33f6e2038cac22f015e08"}	778043399
noted	6	{"n":6,"seat":2,"move":{"type":"walk","card":"refill1","to":"3"},"as_noted":{"move":"refill","outcomes":[],"assumed":true},"events":[{"type":"advanced","seat":2,"card":"refill1","to":"3"},{"type":"drew","seat":2,"card":null}],"hash":"7593ce3954aa2f619a4a526934b2355f76cad769ccd40b4ee0d042e64e946f5a"}	778043400
noted	7	{"n":7,"seat":0,"move":{"type":"walk","card":"refill2","to":"1"},"as_noted":{"move":null,"outcomes":[{"seat":0,"secret":true,"value":"4"},{"seat":0,"secret":true,"value":"5"}],"misdrawn":true},"events":[{"type":"refilled","seat":0,"card":"refill2","to":"1"},{"type":"drew","seat":0,"card":"4"}],"by":"clock","hash":"2d18e2fe4ff812f4aa70a65a910965b84bab0c313553f80e503cec4295e3d98e"}	778043401
noted	8	{"n":8,"ruling":{"type":"stand","entry":7,"by":"Judge","reason":"the cards stuck together"},"events":[],"hash":"80befbe401e0d1a7f7acb5b67a3e4677ea13bbac55fabcbaf49315c3a50723da"}	778043402
noted	9	{"n":9,"ruling":{"type":"set","seat":1,"facts":{"space":"4"},"by":"Judge","reason":"a penalty"},"events":[],"hash":"673a6469cb37f281b93fd4c6d122153391910e161cc45b0e81c60159bbd2a849"}	778043403
noted	10	{"n":10,"seat":2,"leaves":true,"events":[{"type":"left","seat":2}],"hash":"79f63ca28d697afb2c9797f227017485cd397eb525b3aba4807677ee982e4e98"}	778043404
noted	11	{"n":11,"seat":1,"leaves":true,"events":[{"type":"left","seat":1},{"type":"won","seat":0}],"hash":"f19279861ef62e984abd4699265c4633f1b818d05bd21680a95db3e7f7443d21"}	778043405
\.


--
-- Data for Name: eventcore_schema; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_schema (version, shift) FROM stdin;
2	0
\.


--
-- Data for Name: eventcore_summaries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_summaries (game, summary, tags) FROM stdin;
late	{"id":"late","game":"talent-show","players":["Red","Blue","Green"],"version":2,"to_move":["Green"],"over":false,"winners":[]}	{"[null,null,null]","[null,null,\\"talent-show\\"]","[null,false,null]","[null,false,\\"talent-show\\"]","[\\"Red\\",null,null]","[\\"Red\\",null,\\"talent-show\\"]","[\\"Red\\",false,null]","[\\"Red\\",false,\\"talent-show\\"]","[\\"Blue\\",null,null]","[\\"Blue\\",null,\\"talent-show\\"]","[\\"Blue\\",false,null]","[\\"Blue\\",false,\\"talent-show\\"]","[\\"Green\\",null,null]","[\\"Green\\",null,\\"talent-show\\"]","[\\"Green\\",false,null]","[\\"Green\\",false,\\"talent-show\\"]","[\\"Green\\"]"}
signed	{"id":"signed","game":"peng","players":["Red","Blue","Green","Yellow"],"version":14,"to_move":[],"over":true,"winners":["Red","Green"]}	{"[null,null,null]","[null,null,\\"peng\\"]","[null,true,null]","[null,true,\\"peng\\"]","[\\"Red\\",null,null]","[\\"Red\\",null,\\"peng\\"]","[\\"Red\\",true,null]","[\\"Red\\",true,\\"peng\\"]","[\\"Blue\\",null,null]","[\\"Blue\\",null,\\"peng\\"]","[\\"Blue\\",true,null]","[\\"Blue\\",true,\\"peng\\"]","[\\"Green\\",null,null]","[\\"Green\\",null,\\"peng\\"]","[\\"Green\\",true,null]","[\\"Green\\",true,\\"peng\\"]","[\\"Yellow\\",null,null]","[\\"Yellow\\",null,\\"peng\\"]","[\\"Yellow\\",true,null]","[\\"Yellow\\",true,\\"peng\\"]"}
noted	{"id":"noted","game":"peng","players":["Red","Blue","Green"],"version":11,"to_move":[],"over":true,"winners":["Red"]}	{"[null,null,null]","[null,null,\\"peng\\"]","[null,true,null]","[null,true,\\"peng\\"]","[\\"Red\\",null,null]","[\\"Red\\",null,\\"peng\\"]","[\\"Red\\",true,null]","[\\"Red\\",true,\\"peng\\"]","[\\"Blue\\",null,null]","[\\"Blue\\",null,\\"peng\\"]","[\\"Blue\\",true,null]","[\\"Blue\\",true,\\"peng\\"]","[\\"Green\\",null,null]","[\\"Green\\",null,\\"peng\\"]","[\\"Green\\",true,null]","[\\"Green\\",true,\\"peng\\"]"}
\.


--
-- Data for Name: eventcore_tags; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_tags (tag, game) FROM stdin;
[null,null,null]	signed
[null,null,"peng"]	signed
["Red",null,null]	signed
["Red",null,"peng"]	signed
["Blue",null,null]	signed
["Blue",null,"peng"]	signed
["Green",null,null]	signed
["Green",null,"peng"]	signed
["Yellow",null,null]	signed
["Yellow",null,"peng"]	signed
[null,null,null]	late
[null,null,"talent-show"]	late
[null,false,null]	late
[null,false,"talent-show"]	late
["Red",null,null]	late
["Red",null,"talent-show"]	late
["Red",false,null]	late
["Red",false,"talent-show"]	late
["Blue",null,null]	late
["Blue",null,"talent-show"]	late
["Blue",false,null]	late
["Blue",false,"talent-show"]	late
["Green",null,null]	late
["Green",null,"talent-show"]	late
["Green",false,null]	late
["Green",false,"talent-show"]	late
["Green"]	late
[null,true,null]	signed
[null,true,"peng"]	signed
["Red",true,null]	signed
["Red",true,"peng"]	signed
["Blue",true,null]	signed
["Blue",true,"peng"]	signed
["Green",true,null]	signed
["Green",true,"peng"]	signed
["Yellow",true,null]	signed
["Yellow",true,"peng"]	signed
[null,null,null]	noted
[null,null,"peng"]	noted
[null,true,null]	noted
[null,true,"peng"]	noted
["Red",null,null]	noted
["Red",null,"peng"]	noted
["Red",true,null]	noted
["Red",true,"peng"]	noted
["Blue",null,null]	noted
["Blue",null,"peng"]	noted
["Blue",true,null]	noted
["Blue",true,"peng"]	noted
["Green",null,null]	noted
["Green",null,"peng"]	noted
["Green",true,null]	noted
["Green",true,"peng"]	noted
\.


--
-- Name: eventcore_deletions eventcore_deletions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.eventcore_deletions
    ADD CONSTRAINT eventcore_deletions_pkey PRIMARY KEY ("position");


--
-- Name: eventcore_lines eventcore_lines_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.eventcore_lines
    ADD CONSTRAINT eventcore_lines_pkey PRIMARY KEY (game, n);


--
-- Name: eventcore_summaries eventcore_summaries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.eventcore_summaries
    ADD CONSTRAINT eventcore_summaries_pkey PRIMARY KEY (game);


--
-- Name: eventcore_tags eventcore_tags_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.eventcore_tags
    ADD CONSTRAINT eventcore_tags_pkey PRIMARY KEY (tag, game);


--
-- Name: eventcore_changes; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX eventcore_changes ON public.eventcore_lines USING btree ("position") WHERE (n >= 0);


--
-- Name: eventcore_games; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX eventcore_games ON public.eventcore_lines USING btree (game) WHERE (n = '-1'::integer);


--
-- PostgreSQL database dump complete
--


