FROM python:3.11-slim-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/dyak
COPY requirements/run.txt requirements/run.txt
# On processors without ready wheels, a few libraries are compiled.
RUN apt-get update && apt-get install -y --no-install-recommends build-essential \
    && /opt/dyak/bin/pip install --no-cache-dir --no-deps --require-hashes -r requirements/run.txt
COPY . .
RUN /opt/dyak/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN apt-get update && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home dyak \
    && install -d -o dyak -g dyak -m 700 /data
COPY --from=build /opt/dyak /opt/dyak
ENV PATH=/opt/dyak/bin:$PATH DYAK_HOME=/data PYTHONUNBUFFERED=1
USER dyak
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["dyak"]
CMD ["serve", "--host", "0.0.0.0"]
