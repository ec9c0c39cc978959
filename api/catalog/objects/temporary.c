#include "api/catalog/objects/temporary.h"
#include "api/base/error.h"

#include <gnutls/crypto.h>
#include <stdio.h>

#define MARK '~'
#define NAME_DIGITS 32
#define SHA_256_BYTES 32

bool temporary_is_name(const char *name) {
    return *name == MARK && strspn(name + 1, "0123456789abcdef") == NAME_DIGITS && !name[1 + NAME_DIGITS];
}

/* Any reader may make one, so the hash must not let it take the name of another reader's upload. */
trigon_status temporary_set_name(trigon_context *context, catalog_item *item, text_span options,
                                 text_span body) {
    unsigned char digest[SHA_256_BYTES];
    if (gnutls_hmac_fast(GNUTLS_MAC_SHA256, options.data, options.size, body.data, body.size, digest) < 0)
        return TRIGON_NO_MEMORY;
    *item->name = MARK;
    for (size_t index = 0; index < NAME_DIGITS / 2; index++)
        (void)snprintf(item->name + 1 + 2 * index, sizeof "00", "%02x", digest[index]);
    item->read_only = true;
    return context_spend(context, body.size / 16);
}

catalog_item *temporary_find(object_cache *cache, const char *kind, const char *name) {
    cache_key key = cache_key_of(text_of(kind), text_of(name));
    return (catalog_item *)cache_peek(cache, &key);
}

trigon_status temporary_keep(object_cache *cache, trigon_context *context, const char *kind,
                             catalog_item *item) {
    cache_key key = cache_key_of(text_of(kind), text_of(item->name));
    if (!cache_has_room_for(cache, &key, &item->shared))
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL,
                      "the temporary %s takes %zu bytes, which is more than --cache-size allows; store it "
                      "with PUT",
                      kind, item->shared.bytes);
    return cache_put(cache, context, &key, &item->shared);
}
