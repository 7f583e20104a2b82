#define MAX_BOUNCES 4
#define EPSILON 1e-2f

enum Material { MATTE, MIRROR, CHECKERED };

typedef struct {
  float3 centre;
  float radius;
  float shade;
  int material;
} Sphere;

typedef struct {
  float3 origin;
  float3 direction;
} Ray;

bool intersect(const Ray *ray, global const Sphere *sphere, float *distance) {
  float3 toCentre = sphere->centre - ray->origin;
  float along = dot(toCentre, ray->direction);
  float square = along * along - dot(toCentre, toCentre) + sphere->radius * sphere->radius;
  if (square < 0.0f)
    return false;
  float t = along - sqrt(square);
  if (t < EPSILON || t >= *distance)
    return false;
  *distance = t;
  return true;
}

int nearest(const Ray *ray, global const Sphere *spheres, int count, float *distance) {
  int found = -1;
  *distance = INFINITY;
  for (int i = 0; i < count; i++)
    if (intersect(ray, &spheres[i], distance))
      found = i;
  return found;
}

bool is_blocked(const Ray *ray, global const Sphere *spheres, int count) {
  float distance = INFINITY;
  for (int i = 0; i < count; i++)
    if (intersect(ray, &spheres[i], &distance))
      return true;
  return false;
}

kernel void trace(global const Sphere *spheres, int count, global float *picture) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float size = get_global_size(0);
  float3 sun = normalize((float3)(1.0f, 2.0f, -1.0f));
  Ray ray = {0.0f, normalize((float3)(x / size - 0.5f, 0.5f - y / size, 1.0f))};
  float weight = 1.0f;
  float light = 0.0f;
  for (int bounce = 0; bounce < MAX_BOUNCES; bounce++) {
    float distance;
    int hit = nearest(&ray, spheres, count, &distance);
    if (hit < 0) {
      light = weight * (0.6f + 0.4f * ray.direction.y);
      break;
    }
    Sphere sphere = spheres[hit];
    ray.origin += distance * ray.direction;
    float3 normal = normalize(ray.origin - sphere.centre);
    weight *= sphere.shade;
    if (sphere.material == MIRROR) {
      ray.direction -= 2.0f * dot(ray.direction, normal) * normal;
      continue;
    }
    if (sphere.material == CHECKERED && ((int)(floor(ray.origin.x) + floor(ray.origin.z)) & 1))
      weight *= 0.5f;
    Ray toSun = {ray.origin, sun};
    float facing = dot(normal, sun);
    if (facing <= 0.0f || is_blocked(&toSun, spheres, count))
      facing = 0.0f;
    light = weight * (0.1f + 0.9f * facing);
    break;
  }
  picture[y * get_global_size(0) + x] = light;
}
