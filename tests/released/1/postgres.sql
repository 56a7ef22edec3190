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

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: eventcore_lines; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_lines (
    game text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL,
    line text NOT NULL
);


--
-- Name: eventcore_schema; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.eventcore_schema (
    version integer NOT NULL
);


--
-- Data for Name: eventcore_lines; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_lines (game, n, line) FROM stdin;
Table 7/é	-1	{"format":"eventcore/1","game":"peng","revision":1,"players":["Red","Blue","Green"],"options":{"idle_pop":"allowed","leftover":"all_or_none","pop_without_balloon":"allowed","refill":"stays"},"components":{"board":{"paths":[["start","1","2","3","4","5","6","7","8","9","10","11","12","13","14","15","16","17","18","19","20","21","22","23","24","25","26","27","28","29","finish"],["8","s1","s2","s3","s4","17"]],"stations":["start","12","21"]},"cards":{"1":4,"2":4,"3":4,"4":4,"5":4,"6":4,"pop":8,"refill1":2,"refill2":2,"refill3":2,"refill4":2}},"seed":"released Table 7/é","commitment":"b7f0f9788cdb23aeb31d9cc0267faf8cd3aa2b4e33ee77b0ad82d1023411ab1f","entropy":[],"meta":{},"hash":"5c010cabe321e7b65baaa092d9e97c13cabe50f863e0211bd8df507fd5f7aa6b"}
Table 7/é	0	{"n":0,"events":[{"type":"dealt","seat":0,"card":"3"},{"type":"dealt","seat":0,"card":"4"},{"type":"dealt","seat":0,"card":"2"},{"type":"dealt","seat":1,"card":"3"},{"type":"dealt","seat":1,"card":"6"},{"type":"dealt","seat":1,"card":"pop"},{"type":"dealt","seat":2,"card":"2"},{"type":"dealt","seat":2,"card":"6"},{"type":"dealt","seat":2,"card":"refill3"}],"hash":"fedf244e716d7f04d464ba67f06ab3e39494ab31654bb86c897570dc83340d1c"}
Table 7/é	1	{"n":1,"seat":0,"move":{"type":"walk","card":"2","to":"2"},"events":[{"type":"advanced","seat":0,"card":"2","to":"2"},{"type":"drew","seat":0,"card":"3"}],"time":"2026-12-25T12:00:00Z","request_id":"first","hash":"58a934b502aa7e9fe3621406da52c88b87c75705f585804e89f56f8984b28c7c"}
Table 7/é	2	{"n":2,"seat":1,"move":{"type":"walk","card":"6","to":"6"},"events":[{"type":"advanced","seat":1,"card":"6","to":"6"},{"type":"drew","seat":1,"card":"refill4"}],"hash":"f4daf2355107ae3f4d3aa57600f293cfb0f89a120a73b212cdc20bb793cc080d"}
Table 7/é	3	{"n":3,"seat":2,"move":{"type":"walk","card":"6","to":"6"},"events":[{"type":"advanced","seat":2,"card":"6","to":"6"},{"type":"drew","seat":2,"card":"refill1"}],"hash":"e6ab87914379cf40e2193c5a68a921563608d93acc42c881ee4c312dd659cad3"}
Table 7/é	4	{"n":4,"seat":0,"move":{"type":"walk","card":"3","to":"5"},"events":[{"type":"advanced","seat":0,"card":"3","to":"5"},{"type":"drew","seat":0,"card":"5"}],"hash":"a1dadf94b3bb5eb54e99ac5ca2999ec388120a71896f074d38468fb3dd5cfb82"}
Table 7/é	5	{"n":5,"seat":1,"move":{"type":"pop","target":0},"events":[{"type":"popped","seat":1,"target":0},{"type":"drew","seat":1,"card":"2"}],"hash":"bc351797f0e39f55b54b05e65a7965f7df0712a1ee92f174ba8e7284b59e6f6c"}
Table 7/é	6	{"n":6,"seat":2,"move":{"type":"walk","card":"refill3","to":"s1"},"events":[{"type":"advanced","seat":2,"card":"refill3","to":"s1"},{"type":"drew","seat":2,"card":"refill4"}],"hash":"a513cdee5819aecdf713cef42f46065958c3588b91cbd205ce14940919a7810c"}
Table 7/é	7	{"n":7,"seat":0,"move":{"type":"walk","card":"4","to":"1"},"events":[{"type":"walked_back","seat":0,"card":"4","to":"1"},{"type":"drew","seat":0,"card":"4"}],"hash":"d49bde21ced37462ca5cb2c1ef3efefd7fbd6abf0a7f8878226674bd05661b19"}
Table 7/é	8	{"n":8,"seat":1,"move":{"type":"walk","card":"3","to":"s1"},"events":[{"type":"advanced","seat":1,"card":"3","to":"s1"},{"type":"drew","seat":1,"card":"3"}],"hash":"dc0ddc186c5c45e357efc3801ee4db489db89f39a5b9beb0974a0557ade49bc8"}
Table 7/é	9	{"n":9,"seat":2,"move":{"type":"walk","card":"refill1","to":"s2"},"events":[{"type":"advanced","seat":2,"card":"refill1","to":"s2"},{"type":"drew","seat":2,"card":"4"}],"hash":"a53d256a1b8f838046eacbdc8579c50e88d6681735a0f3c45892415b7ea5c2b6"}
Table 7/é	10	{"n":10,"ruling":{"type":"rewind","entry":7,"by":"Judge","reason":"A card was seen"},"events":[],"hash":"2b166771fd9804100ecc18de4fbd2e3dc9f5970d6b998bf9ba753c792d4820ed"}
Table 7/é	11	{"n":11,"seat":1,"move":{"type":"walk","card":"2","to":"8"},"events":[{"type":"advanced","seat":1,"card":"2","to":"8"},{"type":"drew","seat":1,"card":"1"}],"hash":"05c47b82bf09f85726a7d05aa98f42614fa296f6cdb870126c6af66c9b4a6e8c"}
peng	-1	{"format":"eventcore/1","game":"peng","revision":1,"players":["Red","Blue","Green"],"options":{"idle_pop":"allowed","leftover":"all_or_none","pop_without_balloon":"allowed","refill":"stays"},"components":{"board":{"paths":[["start","1","2","3","4","5","6","7","8","9","10","11","12","13","14","15","16","17","18","19","20","21","22","23","24","25","26","27","28","29","finish"],["8","s1","s2","s3","s4","17"]],"stations":["start","12","21"]},"cards":{"1":4,"2":4,"3":4,"4":4,"5":4,"6":4,"pop":8,"refill1":2,"refill2":2,"refill3":2,"refill4":2}},"seed":"released peng","commitment":"542030b1abb4aab26ad5c2017bed75a14be84cdc5594e8125b59db27bc3f12c7","entropy":[],"meta":{},"hash":"2a325dacc19b93a48e0dc57f24b439376b4fdd46b876c84540fe1b3402fe22fb"}
peng	0	{"n":0,"events":[{"type":"dealt","seat":0,"card":"3"},{"type":"dealt","seat":0,"card":"1"},{"type":"dealt","seat":0,"card":"5"},{"type":"dealt","seat":1,"card":"refill1"},{"type":"dealt","seat":1,"card":"6"},{"type":"dealt","seat":1,"card":"4"},{"type":"dealt","seat":2,"card":"5"},{"type":"dealt","seat":2,"card":"pop"},{"type":"dealt","seat":2,"card":"refill4"}],"hash":"00a56d95b85a9f77e2bde58607e4a0f1adc7a40c31cd1f73ceb2df8be62ecf05"}
peng	1	{"n":1,"seat":0,"move":{"type":"walk","card":"1","to":"1"},"events":[{"type":"advanced","seat":0,"card":"1","to":"1"},{"type":"drew","seat":0,"card":"4"}],"time":"2026-12-25T12:00:00Z","request_id":"first","hash":"75870fba9ada2a9bdaec1ba09d7cdef783d48e72c6fec3d2a923273ddd34d946"}
peng	2	{"n":2,"seat":1,"move":{"type":"walk","card":"6","to":"6"},"events":[{"type":"advanced","seat":1,"card":"6","to":"6"},{"type":"drew","seat":1,"card":"pop"}],"hash":"c39a92a3a5ea22e5e657e01ce6c5d5cef6cb9c2825d5305b1216d55759c68828"}
peng	3	{"n":3,"seat":2,"move":{"type":"walk","card":"refill4","to":"4"},"events":[{"type":"advanced","seat":2,"card":"refill4","to":"4"},{"type":"drew","seat":2,"card":"1"}],"hash":"582b67d2eb04ee8b360c635eb5bdf8e66868eea419e4c26c21a99cca1121e359"}
peng	4	{"n":4,"seat":0,"move":{"type":"walk","card":"3","to":"4"},"events":[{"type":"advanced","seat":0,"card":"3","to":"4"},{"type":"drew","seat":0,"card":"3"}],"hash":"afe7fffc35d71b7308ec268d0fb282a0919407c80d5720ff71a4a353b72f9201"}
peng	5	{"n":5,"seat":1,"move":{"type":"pop","target":0},"events":[{"type":"popped","seat":1,"target":0},{"type":"drew","seat":1,"card":"4"}],"hash":"03dc661a3dd12f627c652525cb97d5d955eed12f92910737cf6f47f7f2a1a194"}
peng	6	{"n":6,"seat":2,"move":{"type":"pop","target":1},"events":[{"type":"popped","seat":2,"target":1},{"type":"drew","seat":2,"card":"pop"}],"hash":"ce8c5532013e43320bb109c8dba4d4f3beba0ef6a468dc45bc902ac2fb14ae51"}
peng	7	{"n":7,"seat":0,"move":{"type":"walk","card":"5","to":"1"},"events":[{"type":"returned","seat":0,"card":"5","to":"1"},{"type":"drew","seat":0,"card":"pop"}],"hash":"f01c10b9e1915d174ec2b6b5016c6b05ea85374cf5a1e4154f49474b8423e230"}
peng	8	{"n":8,"seat":1,"move":{"type":"walk","card":"refill1","to":"6"},"events":[{"type":"refilled","seat":1,"card":"refill1","to":"6"},{"type":"drew","seat":1,"card":"refill3"}],"hash":"8aa0d987f162885f25d3996def0b2e637d38118bdcd1961823c0f8c8b124d663"}
peng	9	{"n":9,"seat":2,"move":{"type":"pop","target":0},"events":[{"type":"popped","seat":2,"target":0},{"type":"drew","seat":2,"card":"5"}],"hash":"58628b547bef34d5c96317196ac3b8933803683e1d058823c264aa09ef902fd4"}
peng	11	{"n":11,"seat":1,"move":{"type":"walk","card":"4","to":"2"},"events":[{"type":"walked_back","seat":1,"card":"4","to":"2"},{"type":"drew","seat":1,"card":"pop"}],"hash":"c3c278ce06325925fc4215ac4964b8bc1ee5dfd247a462e14ba54418fc51797f"}
talent-show	-1	{"format":"eventcore/1","game":"talent-show","revision":1,"players":["Red","Blue","Green"],"options":{"board":"woodstock","coin_cap":"after_spending","draw":"each_round","olaf_seat":"second","revealed_trash":"removed","tied_lead":"nobody"},"components":{"bonuses":{"10":{"coins":0,"remove":true},"15":{"coins":3,"remove":false},"20":{"coins":0,"remove":true},"25":{"coins":3,"remove":false},"30":{"coins":0,"remove":true},"35":{"coins":4,"remove":false},"40":{"coins":5,"remove":false},"5":{"coins":2,"remove":false}},"cards":{"1":{"ability":null,"copies":null,"cost":null,"value":1},"1+":{"ability":"reveal","copies":5,"cost":4,"value":1},"2":{"ability":null,"copies":null,"cost":null,"value":2},"20":{"ability":"trash","copies":2,"cost":20,"value":20},"3":{"ability":null,"copies":null,"cost":null,"value":3},"4":{"ability":null,"copies":null,"cost":null,"value":4},"5":{"ability":null,"copies":null,"cost":null,"value":5},"6":{"ability":null,"copies":6,"cost":6,"value":6},"7":{"ability":null,"copies":6,"cost":9,"value":7},"8":{"ability":null,"copies":5,"cost":12,"value":8},"9":{"ability":"trash","copies":5,"cost":7,"value":9}},"olaf":["1+","6","7","8","9"],"starting":["1","2","3","4","5"]},"seed":"released talent-show","commitment":"9407307dfc04a2db2240377b73f6876045b52a035e6c96fa157c1a38c1b0bb04","entropy":[],"meta":{},"hash":"527bff495501d17cf76cdf44f55b9b53cc05098dd2ed98383b6bc04b52b6cd57"}
talent-show	0	{"n":0,"events":[{"type":"dealt","seat":0,"card":"3"},{"type":"dealt","seat":0,"card":"5"},{"type":"dealt","seat":0,"card":"1"},{"type":"dealt","seat":1,"card":"5"},{"type":"dealt","seat":1,"card":"4"},{"type":"dealt","seat":1,"card":"2"},{"type":"dealt","seat":2,"card":"2"},{"type":"dealt","seat":2,"card":"1"},{"type":"dealt","seat":2,"card":"5"}],"hash":"db90b628d2738a355d0333be0f4b402bf745c4c5a9c9d94225441adfc2928295"}
talent-show	2	{"n":2,"seat":1,"move":{"type":"perform","card":"4"},"events":[{"type":"performed","seat":1,"card":"4"},{"type":"asked","seat":2,"to":"perform"}],"hash":"dcdd7dfb57e60a97eb07bb91e2f3ace7acd44293b73d8e372e6c8c847e8cee74"}
talent-show	4	{"n":4,"seat":1,"move":{"type":"score"},"events":[{"type":"scored","seat":1,"to":4},{"type":"discarded","seat":2,"card":"2"},{"type":"earned","seat":2,"coins":2},{"type":"discarded","seat":0,"card":"1"},{"type":"earned","seat":0,"coins":1},{"type":"asked","seat":2,"to":"spend"}],"hash":"0c02281c51a84ba45f92074bb9a752f6e1928140d00a9aebe2f21d16ac96d3da"}
talent-show	6	{"n":6,"seat":0,"move":{"type":"pass"},"events":[{"type":"passed","seat":0},{"type":"round_ended"},{"type":"drew","seat":1,"card":"1"},{"type":"drew","seat":2,"card":"4"},{"type":"drew","seat":0,"card":"2"},{"type":"asked","seat":1,"to":"perform"}],"hash":"0f6aa3944ba3d05e2ba1fb13999a9cacbc34bf8347e7d5c50869723ad8ac39b0"}
talent-show	8	{"n":8,"seat":2,"move":{"type":"perform","card":"4"},"events":[{"type":"performed","seat":2,"card":"4"},{"type":"asked","seat":0,"to":"perform"}],"hash":"e1ea56b0b4c7df799a5ad379caa4e2106abdff659a47537b19ec2d6a60be9b17"}
talent-show	10	{"n":10,"ruling":{"type":"rewind","entry":7,"by":"Judge","reason":"A card was seen"},"events":[],"hash":"8bf98502586279a6a71995fa36020f0c3fb20ad7fb6a2d64cadc6d6c637ced99"}
peng	10	{"n":10,"ruling":{"type":"rewind","entry":7,"by":"Judge","reason":"A card was seen"},"events":[],"hash":"92d9987d319c914b06fab3495f32813d687e3b4ab19b2781677ccf52ab84e5ca"}
talent-show	1	{"n":1,"seat":0,"move":{"type":"perform","card":"1"},"events":[{"type":"performed","seat":0,"card":"1"},{"type":"asked","seat":1,"to":"perform"}],"time":"2026-12-25T12:00:00Z","request_id":"first","hash":"a78a19ef9def04bfeca2e94b8b48562b87797bc59ea59b2d71feae759e77aff9"}
talent-show	3	{"n":3,"seat":2,"move":{"type":"perform","card":"2"},"events":[{"type":"performed","seat":2,"card":"2"},{"type":"won_round","seat":1,"total":4},{"type":"discarded","seat":1,"card":"4"},{"type":"asked","seat":1,"to":"reward"}],"hash":"4e1f7f3757b72337f1728ee35086f83d1ae40327ff23c2a8601d65b4ed88f03f"}
talent-show	5	{"n":5,"seat":2,"move":{"type":"pass"},"events":[{"type":"passed","seat":2},{"type":"asked","seat":0,"to":"spend"}],"hash":"1be22777dfd205981c12966a01930c8f10127aedbb6db97dd2d5759a5dbd4e65"}
talent-show	7	{"n":7,"seat":1,"move":{"type":"perform","card":"2"},"events":[{"type":"performed","seat":1,"card":"2"},{"type":"asked","seat":2,"to":"perform"}],"hash":"22fb8e03d5c64fa1301c6a63007327461af6025e9ed39d943673851ad7fdb263"}
talent-show	9	{"n":9,"seat":0,"move":{"type":"perform","card":"3"},"events":[{"type":"performed","seat":0,"card":"3"},{"type":"won_round","seat":2,"total":4},{"type":"discarded","seat":2,"card":"4"},{"type":"asked","seat":2,"to":"reward"}],"hash":"85cbf87bfbd637392299047943ba435fe9ad7dbb06c06910d0987d3e77e0f6cd"}
talent-show	11	{"n":11,"seat":2,"move":{"type":"perform","card":"1"},"events":[{"type":"performed","seat":2,"card":"1"},{"type":"asked","seat":0,"to":"perform"}],"hash":"93c7ebe94d1fe11c850d57d37cf7ac96419da99933a61a863c77b8100763616e"}
\.


--
-- Data for Name: eventcore_schema; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.eventcore_schema (version) FROM stdin;
1
\.


--
-- Name: eventcore_lines eventcore_lines_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.eventcore_lines
    ADD CONSTRAINT eventcore_lines_pkey PRIMARY KEY (game, n);


--
-- Name: eventcore_games; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX eventcore_games ON public.eventcore_lines USING btree (game) WHERE (n = '-1'::integer);


--
-- PostgreSQL database dump complete
--


