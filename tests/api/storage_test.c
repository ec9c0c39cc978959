#include "api/base/error.h"
#include "tests/api/memory_storage.h"
#include "tests/api/samples.h"
#include "tests/api/support.h"

#include <stdlib.h>

#define FIELD                                                                                                \
    "{'points':[[0,0,0],[8,0,1],[8,8,2],[0,8,3],[3,2,4],[5,6,5],[2,6,6],[0,0,7]],'segments':[[4,5]]}"
#define YARD "{'geometry':[[0,0],[8,0],[0,8],[8,8]],'points':[[4,1],[4,7]],'max_area':6}"
#define TRIANGLE "{'type':'Polygon','coordinates':[[[0,0],[9,1],[1,9]]]}"

static memory_storage storage;
static api_service *other;

static api_service *create_service(void) {
    return api_service_create(&(api_settings){.budget = fixture.budget, .storage = &storage.calls});
}

/* Requests then go to the other service. */
static void swap_services(void) {
    api_service *former = fixture.service;
    fixture.service = other;
    other = former;
}

static void restart(void) {
    api_service_destroy(fixture.service);
    fixture.service = create_service();
}

static void start(void) {
    fixture_start();
    memory_storage_start(&storage);
    restart();
    other = create_service();
}

static void stop(void) {
    api_service_destroy(other);
    memory_storage_clear(&storage);
    fixture_stop();
}

TestSuite(storage, .init = start, .fini = stop, .timeout = 240);

static trigon_error catch_up(const storage_key *key) {
    trigon_context context = {.options = {fixture.budget, UINT64_MAX}, .root = &context};
    trigon_status status = api_service_catch_up(fixture.service, &context, key);
    return status == TRIGON_OK ? (trigon_error){0} : context.error;
}

static void expect_caught_up(const storage_key *key) {
    trigon_error error = catch_up(key);
    cr_assert_eq(error.status, TRIGON_OK, "%s", error.detail);
}

static void succeed(const char *line, const char *body) {
    cr_assert_lt(send_json(line, body), 300, "%s %.200s: %s", line, body, reply.text);
}

/* All that clients can see of the layer and the mesh `a`, but for what is held. The caller frees it. */
static char *observe(void) {
    static const char *const queries[][2] = {
        {"GET /v1/layers/a/regions", ""},
        {"POST /v1/layers/a/locate?match=all&select=index", "{'points':[[1,1],[3,3],[4,2],[7,7]]}"},
        {"GET /v1/meshes/a", ""},
        {"POST /v1/meshes/a/sample", "{'points':[[1,1],[4,4],[7,3],[2,5],[9,4]]}"},
    };
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        send_json(queries[i][0], queries[i][1]);
        fprintf(stream, "%s %s", reply_header("ETag"), reply.text);
    }
    send_json("GET /v1/layers/a", "");
    json_object_del(reply.json, "bytes");
    json_object_del(reply.json, "triangles");
    json_dumpf(reply.json, stream, 0);
    fclose(stream);
    return text;
}

static void expect_state(const char *expected) {
    char *actual = observe();
    cr_assert(strcmp(actual, expected) == 0, "%.1500s\nis not\n%.1500s", actual, expected);
    free(actual);
}

static void expect_stored(const char *expected) {
    api_service *running = fixture.service;
    fixture.service = create_service();
    expect_caught_up(NULL);
    expect_state(expected);
    api_service_destroy(fixture.service);
    fixture.service = running;
}

static void expect_reload_to_agree(void) {
    char *state = observe();
    expect_stored(state);
    free(state);
}

/* With a property this long. The caller frees it. */
static char *long_feature(int bytes) {
    size_t size = (size_t)bytes + 200;
    char *text = malloc(size);
    snprintf(text, size, "{'type':'Feature','properties':{'p':'%*s'},'geometry':" TRIANGLE "}", bytes, "");
    return text;
}

/* On a lattice, where ties abound. Some of these are refused. */
static bool write_at_random(uint64_t *seed) {
    char line[64], body[200];
    unsigned kind = (unsigned)(next_random(seed) % 100), id = (unsigned)(next_random(seed) % 14),
             x = (unsigned)(next_random(seed) % 9), y = (unsigned)(next_random(seed) % 9);
    if (kind < 2)
        return send_json(kind ? "DELETE /v1/layers/a" : "DELETE /v1/meshes/a", "") < 300;
    if (kind < 6)
        return send_json(x % 2 ? "PUT /v1/layers/a" : "PUT /v1/layers/a?id_property=name", SQUARES) < 300;
    if (kind < 10)
        return send_json("PUT /v1/meshes/a", x % 2 ? FIELD : YARD) < 300;
    if (kind < 55) {
        snprintf(line, sizeof line, "%s /v1/layers/a/regions/%u", kind < 25 ? "DELETE" : "PUT", id);
        snprintf(body, sizeof body, "[[0,0],[%u,%u],[8,1],[2,8]]", x, y);
        return send_json(line, kind < 25 ? "" : body) < 300;
    }
    if (kind < 65)
        snprintf(body, sizeof body, "{'remove':[%u]}", id);
    else if (kind < 80)
        snprintf(body, sizeof body, "{'move':[[%u,%u,%u]]}", id, x, y);
    else
        snprintf(body, sizeof body, "{'insert':[[%u,%u]]}", x, y);
    return send_json("PATCH /v1/meshes/a", body) < 300;
}

Test(storage, two_services_that_take_turns_end_as_one_without_a_store) {
    api_service *alone = api_service_create(&(api_settings){.budget = fixture.budget});
    size_t written = 0;
    for (uint64_t step = 0, seed = 1; step < 800; step++) {
        if (next_random(&seed) % 3 == 0)
            swap_services();
        uint64_t same_seed = seed;
        bool done = write_at_random(&seed);
        written += done;
        api_service *writer = fixture.service;
        fixture.service = alone;
        cr_assert_eq(write_at_random(&same_seed), done, "%s", reply.text);
        char *expected = observe();
        fixture.service = writer;
        if (step % 7 == 0) {
            expect_caught_up(step % 2 ? &(storage_key){"layer", "a"} : NULL);
            expect_caught_up(&(storage_key){"mesh", "a"});
            expect_state(expected);
            expect_stored(expected);
        }
        free(expected);
    }
    cr_expect_gt(written, 300);
    api_service_destroy(alone);
}

Test(storage, if_match_sees_what_another_service_wrote) {
    succeed("PUT /v1/layers/a", SQUARES);
    char line[100];
    snprintf(line, sizeof line, "DELETE /v1/layers/a/regions/west\nIf-Match:%s", reply_header("ETag"));
    swap_services();
    succeed("DELETE /v1/layers/a/regions/2", "");
    swap_services();
    cr_expect_eq(send_json(line, ""), 412);
    cr_expect_eq(send_json("GET /v1/layers/a/regions/2", ""), 404);
}

Test(storage, whatever_is_accepted_loads_again) {
    static const char *const layers[] = {
        "[]",
        "[[0,0]]",
        "{'type':'FeatureCollection','features':[]}",
        "{'type':'Feature','geometry':null}",
        "\xEF\xBB\xBF{'coordinates':[[[1e-300,-0.0,5],[1,0],[0,1]]],'type':'polygon','id':[]}",
        "{'type':'GeometryCollection','geometries':[{'type':'Point','coordinates':[1,1]}]}"};
    static const char *const meshes[] = {"{'points':[]}", "{'points':[[0,0,1],[1,1,2],[2,2,3]]}",
                                         "{'outline':[[0,0,1],[4,0,1]],'min_angle':30,'max_vertices':20}"};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        succeed("PUT /v1/layers/a", layers[i]);
        expect_reload_to_agree();
        succeed("PUT /v1/layers/a/regions/b", layers[i == 2 ? 0 : i]);
        expect_reload_to_agree();
    }
    for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++) {
        succeed("PUT /v1/meshes/a", meshes[i]);
        expect_reload_to_agree();
        succeed("PATCH /v1/meshes/a", "{'insert':[[1,0.5]]}");
        expect_reload_to_agree();
    }
}

static void maintain(void) {
    trigon_context context = {.options = {fixture.budget, UINT64_MAX}, .root = &context};
    api_service_maintain(fixture.service, &context);
}

static size_t count_edits(void) {
    size_t count = 0;
    for (size_t index = 0; index < storage.count; index++)
        count += !storage.entries[index].is_base;
    return count;
}

/* The other service is left behind before the new base, and must then take it. */
static void edit_until_compacted(const char *line, const char *bodies[2]) {
    swap_services();
    expect_caught_up(NULL);
    swap_services();
    size_t edits = 0;
    do {
        cr_assert_eq(count_edits(), edits);
        succeed(line, bodies[edits++ % 2]);
        maintain();
    } while (!storage.entries[storage.count - 1].is_base);
    cr_expect(edits > 20 && count_edits() == 0);
    expect_reload_to_agree();
    succeed(line, bodies[edits % 2]);
    cr_expect_eq(count_edits(), 1);
    char *state = observe();
    swap_services();
    expect_caught_up(NULL);
    expect_state(state);
    free(state);
}

Test(storage, a_layers_edits_give_way_to_a_new_base) {
    succeed("PUT /v1/layers/a?id_property=name", SQUARES);
    char *feature = long_feature(2000);
    edit_until_compacted("PUT /v1/layers/a/regions/new", (const char *[]){feature, TRIANGLE});
    free(feature);
}

Test(storage, a_meshs_edits_give_way_to_a_new_base) {
    succeed("PUT /v1/meshes/a", YARD);
    edit_until_compacted("PATCH /v1/meshes/a",
                         (const char *[]){"{'move':[[0,4,1.25]]}", "{'move':[[0,4,1]]}"});
}

/* The last entry of each object is by the other service, so a write has to catch up first. */
static void start_over(void) {
    memory_storage_clear(&storage);
    restart();
    succeed("PUT /v1/layers/a", SQUARES);
    succeed("PUT /v1/meshes/a", FIELD);
    swap_services();
    succeed("PUT /v1/layers/a/regions/7", TRIANGLE);
    succeed("PATCH /v1/meshes/a", "{'remove':[6],'move':[[2,9,9]],'insert':[[1,4]]}");
    swap_services();
}

/* Sends the request with each failure in turn. What it reports is what a new service then finds, and what
 * this one shows. A refused request does its work when it is sent again. */
static void fail_each(bool allocations, const char *line, const char *body) {
    static const char *const codes[] = {[STORAGE_UNAVAILABLE] = "store_unavailable",
                                        [STORAGE_FULL] = "store_full",
                                        [STORAGE_FAILED] = "store_failed"};
    static const unsigned statuses[] = {
        [STORAGE_UNAVAILABLE] = 503, [STORAGE_FULL] = 507, [STORAGE_FAILED] = 500};
    start_over();
    expect_caught_up(NULL);
    char *before = observe();
    succeed(line, body);
    char *after = observe();
    cr_assert_str_neq(before, after);
    long nth = 0;
    for (bool reached = true; reached;) {
        start_over();
        expect_caught_up(NULL);
        nth++;
        storage.failure = (storage_result)(STORAGE_UNAVAILABLE + nth % 3);
        fixture.allocations_until_failure = allocations ? nth : 0;
        storage.calls_until_failure = allocations ? 0 : nth;
        send_json(line, body);
        reached = fixture.allocations_until_failure <= 0 && storage.calls_until_failure <= 0;
        fixture.allocations_until_failure = storage.calls_until_failure = 0;
        cr_assert(!storage.in_transaction);
        if (reply.status >= 300 || (reached && !allocations)) {
            expect_problem(allocations ? 503 : statuses[storage.failure],
                           allocations ? "out_of_memory" : codes[storage.failure], NULL, "");
            cr_assert_str_empty(reply_header("ETag"));
            expect_state(before);
            expect_stored(before);
            succeed(line, body);
        }
        expect_state(after);
        expect_stored(after);
    }
    cr_expect_gt(nth, allocations ? 1 : 4, "%s", line);
    free(before);
    free(after);
}

static void fail_each_write(bool allocations) {
    char *outweighs_base = long_feature(70000);
    fail_each(allocations, "PUT /v1/layers/a", TRIANGLE);
    fail_each(allocations, "PUT /v1/layers/a/regions/west", TRIANGLE);
    fail_each(allocations, "PUT /v1/layers/a/regions/new", outweighs_base);
    fail_each(allocations, "DELETE /v1/layers/a/regions/2", "");
    fail_each(allocations, "PUT /v1/meshes/a", YARD);
    fail_each(allocations, "PATCH /v1/meshes/a",
              "{'remove':[0],'move':[[5,6,5,9]],'insert':[[1,5],[12,4,7]]}");
    free(outweighs_base);
}

Test(storage, a_write_that_the_storage_fails_changes_nothing) {
    fail_each_write(false);
    fail_each(false, "DELETE /v1/layers/a", "");
    fail_each(false, "DELETE /v1/meshes/a", "");
}

Test(storage, a_write_that_runs_out_of_memory_changes_nothing) {
    fail_each_write(true);
}

/* Large edits, of which some replace others, so that a compaction and a checkpoint are both due. */
static void edit_much(void) {
    start_over();
    for (int edit = 0; edit < 6; edit++) {
        char line[64], *feature = long_feature(60000 + edit);
        snprintf(line, sizeof line, "PUT /v1/layers/a/regions/%d", edit % 5);
        succeed(line, feature);
        free(feature);
    }
}

Test(storage, upkeep_that_fails_anywhere_changes_no_answer) {
    edit_much();
    expect_caught_up(NULL);
    char *expected = observe();
    storage.failure = STORAGE_FULL;
    for (int allocations = 0; allocations < 2; allocations++)
        for (long nth = 1, reached = true; reached; nth++) {
            edit_much();
            expect_caught_up(NULL);
            size_t edits = count_edits();
            fixture.allocations_until_failure = allocations ? nth : 0;
            storage.calls_until_failure = allocations ? 0 : nth;
            maintain();
            reached = fixture.allocations_until_failure <= 0 && storage.calls_until_failure <= 0;
            fixture.allocations_until_failure = storage.calls_until_failure = 0;
            cr_assert(reached || (nth > 5 && count_edits() < edits));
            expect_state(expected);
            expect_stored(expected);
        }
    free(expected);
}

Test(storage, a_commit_whose_answer_is_lost_is_found_by_the_next_write) {
    succeed("PUT /v1/meshes/a", FIELD);
    storage.commits_anyway = true;
    storage.failure = STORAGE_UNAVAILABLE;
    storage.calls_until_failure = 4;
    cr_assert_eq(send_json("PATCH /v1/meshes/a", "{'insert':[[1,4]]}"), 503);
    succeed("PATCH /v1/meshes/a", "{'insert':[[1,5]]}");
    expect_member("inserted", "[9]");
    expect_reload_to_agree();
}

Test(storage, catching_up_goes_on_from_wherever_it_failed) {
    start_over();
    expect_caught_up(NULL);
    char *expected = observe();
    storage.failure = STORAGE_FAILED;
    for (int allocations = 0; allocations < 2; allocations++)
        for (long nth = 1, reached = true; reached; nth++) {
            restart();
            fixture.allocations_until_failure = allocations ? nth : 0;
            storage.calls_until_failure = allocations ? 0 : nth;
            trigon_error error = catch_up(NULL);
            reached = fixture.allocations_until_failure <= 0 && storage.calls_until_failure <= 0;
            fixture.allocations_until_failure = storage.calls_until_failure = 0;
            cr_assert(reached || nth > 5);
            if (error.status != TRIGON_OK) {
                cr_assert(error.status == API_UNLOADABLE ||
                          api_error_get(&(trigon_context){.error = error}).code ==
                              (allocations ? PROBLEM_OUT_OF_MEMORY : PROBLEM_STORE_FAILED));
                expect_caught_up(&(storage_key){"layer", "a"});
                expect_caught_up(&(storage_key){"mesh", "a"});
            }
            expect_state(expected);
        }
    free(expected);
}

Test(storage, a_store_that_has_gone_back_is_followed) {
    succeed("PUT /v1/layers/a", SQUARES);
    char *backed_up = observe();
    succeed("DELETE /v1/layers/a/regions/2", "");
    free(storage.entries[--storage.count].bytes);
    expect_caught_up(NULL);
    expect_state(backed_up);
    free(backed_up);
}

/* Returns whether the damage was noticed. The other object loads in any case. */
static bool load_damaged(void) {
    restart();
    trigon_error error = catch_up(NULL);
    if (error.status != TRIGON_OK) {
        cr_assert_eq(error.status, API_UNLOADABLE, "%s", error.detail);
        cr_assert(strstr(error.detail, "`a` cannot be loaded"), "%s", error.detail);
        cr_assert(send_json("GET /v1/layers/a/regions", "") + send_json("GET /v1/meshes/a", "") == 200 + 503);
    }
    free(observe());
    return error.status != TRIGON_OK;
}

/* Flips a bit in each byte in turn, and cuts the entry at each. Returns how often that went unnoticed. */
static size_t damage_each_byte(memory_entry *entry) {
    size_t unnoticed = 0;
    for (size_t at = 0, whole = entry->size; at < whole; at++) {
        char intact = entry->bytes[at];
        entry->bytes[at] = (char)(intact ^ 1 << at % 7);
        unnoticed += !load_damaged();
        entry->bytes[at] = intact;
        entry->size = at;
        unnoticed += !load_damaged();
        entry->size = whole;
    }
    return unnoticed;
}

Test(storage, any_damage_to_an_entry_is_refused_by_name) {
    start_over();
    succeed("DELETE /v1/layers/a/regions/2", "");
    for (size_t index = 0; index < storage.count; index++)
        cr_expect_eq(damage_each_byte(&storage.entries[index]), 0, "entry %zu", index);
    cr_expect(!load_damaged());
}

Test(storage, damage_to_an_entry_with_no_checksum_is_refused_or_loads_soundly) {
    start_over();
    for (int round = 0; round < 2; round++) {
        for (memory_entry *entry = storage.entries; entry < storage.entries + storage.count; entry++) {
            if (*entry->bytes != '{') /* a segment, which is named by its hash */
                continue;
            memset((char *)memchr(entry->bytes, '\n', entry->size) - 16, ' ', 16);
            cr_assert(!load_damaged());
            if (round == 0 || entry == &storage.entries[storage.count - 1])
                cr_expect_lt(damage_each_byte(entry), entry->size);
        }
        cr_assert(!load_damaged());
        succeed("PUT /v1/meshes/a", YARD);
    }
}
